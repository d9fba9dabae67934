"""The rows of a comparison: each kind, under each combination of the settings that are varied."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import PurePath
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from postagger.errors import UsageError, does_not_apply, expected, quoted
from postagger.kinds import KINDS, Kind, kind_named
from postagger.model.file import SUFFIXES
from postagger.settings import Circumstances, Request, Settings, flag_of, parse_setting, why_unused

Vary = str | Sequence[str] | Mapping[str, Iterable[Any]]

# The paired tests take time in proportion to the fourth power of this.
MOST_VARIANTS = 100
_FIXED = {"seed": "use --seeds", "holdout": "every row has the same dev set"}
_WITH_DEV_SET = Circumstances(has_dev_set=True)


class Variant(NamedTuple):
    kind: Kind
    settings: Settings
    # The varied settings that take effect in it, and the same as text: `optimizer=sgd`.
    varied: dict[str, Any]
    label: str

    @property
    def name(self) -> str:
        return f"{self.kind.name} {self.label}".strip()

    @property
    def file_name(self) -> str:
        return quote(self.name.replace(" ", ","), safe=",=") + SUFFIXES[0]


def list_variants(
    kinds: str | Sequence[str] | None, request: Request, vary: Vary | None
) -> list[Variant]:
    rows, values = list(map(kind_named, _kind_names(kinds))), _parse_values(vary or {}, request)
    shown = {name: _shown(own) for name, own in values.items()}
    too_many = UsageError(f"--vary gives more than {MOST_VARIANTS} rows. Vary less at a time.")
    variants, reasons = {}, dict.fromkeys(values, "no kind is trained")
    if math.prod(map(len, values.values())) > MOST_VARIANTS**2:
        raise too_many
    for kind in rows:
        usual = request.resolve(kind)
        for combination in product(*values.values()):
            asked = dict(zip(values, combination, strict=True))
            whole, varied = msgspec.structs.replace(usual, **asked), {}
            for name, value in asked.items():
                if reason := why_unused(name, kind, whole, _WITH_DEV_SET):
                    reasons[name] = reason
                else:
                    varied[name] = value
            label = " ".join(f"{name}={shown[name][value]}" for name, value in varied.items())
            variant = Variant(kind, msgspec.structs.replace(usual, **varied), varied, label)
            variants[variant.name] = variant
    if len(variants) > MOST_VARIANTS:
        raise too_many
    for name, reason in reasons.items():
        if not any(name in each.varied for each in variants.values()):
            raise does_not_apply(f"--vary {name}", reason)
    return list(variants.values())


def _kind_names(kinds: str | Sequence[str] | None) -> list[str]:
    if kinds is None:
        return [name for name, kind in KINDS.items() if kind.compared_by_default]
    if isinstance(kinds, str):
        return [name.strip().lower() for name in kinds.split(",") if name.strip()]
    return list(kinds)


def _parse_values(vary: Vary, request: Request) -> dict[str, list[Any]]:
    """Each setting's distinct values, from a mapping or from texts such as `layers=1,2`."""
    if isinstance(vary, Mapping):
        given = list(vary.items())
    else:
        given = list(map(_name_and_values, [vary] if isinstance(vary, str) else vary))
    values: dict[str, list[Any]] = {}
    for typed, own in given:
        name = typed.strip().lstrip("-").replace("-", "_")
        if isinstance(own, str) or not isinstance(own, Iterable):
            raise expected(f"a list of values for {name}", own)
        parsed = [parse_setting(name, "" if value is None else value) for value in own]
        values[name] = list(dict.fromkeys([*values.get(name, ()), *parsed]))
    for name, distinct in values.items():
        if name in _FIXED:
            raise does_not_apply(f"--vary {name}", _FIXED[name])
        if name in request.flags:
            raise UsageError(f"Give {flag_of(name)} or --vary {name}, not both.")
        if len(distinct) < 2:
            raise UsageError(f"--vary {name} needs two or more values, with commas between.")
    return values


def _name_and_values(text: str) -> tuple[str, list[str]]:
    name, equals, listed = str(text).partition("=")
    if not equals:
        raise UsageError(f"--vary takes SETTING=a,b, as in optimizer=sgd,adam, not {quoted(text)}.")
    return name, [value.strip() for value in listed.split(",")]


def _shown(values: Sequence[Any]) -> dict[Any, str]:
    """A path goes by its last part, unless that would not tell it from another."""
    texts = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    short = [PurePath(text).name or "none" for text in texts]
    return dict(zip(values, short if len(set(short)) == len(short) else texts, strict=True))


def parse_shares(sizes: str | Iterable[float] | None) -> list[float]:
    """The shares of the corpus to train on, smallest first."""
    if sizes is None:
        return [1.0]
    try:
        shares = sorted(set(map(float, sizes.split(",") if isinstance(sizes, str) else sizes)))
    except TypeError, ValueError:
        shares = []
    if len(shares) < 2 or not all(0 < share <= 1 for share in shares):
        raise UsageError(
            "--sizes takes two or more shares of the corpus, above 0 and up to 1, "
            "as in 0.1,0.25,0.5,1."
        )
    return shares
