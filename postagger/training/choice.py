"""What a run is to learn, and how: its columns, their tags, and its settings."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from postagger.columns import COLUMNS, TAG_COLUMNS, usual_columns
from postagger.corpus.statistics import count_tags
from postagger.errors import PostaggerError, UsageError
from postagger.kinds import KINDS, Kind, kind_named
from postagger.model.file import ModelFile
from postagger.model.lemmas import unpack_lemmas
from postagger.sentence import Sentence, filled_columns
from postagger.settings import (
    HUGGING_FACE,
    SHAPE_SETTINGS,
    Circumstances,
    Request,
    Settings,
    why_unused,
)
from postagger.training.examples import Tagsets

# Fine-tuning takes smaller and fewer steps, with less noise, so as to keep what the model knows.
_FINE_TUNING = {"learning_rate": 1e-3, "updates": 600, "dropout": 0.1}
# For `--teacher hf:NAME`, which must be quick enough on two cores.
_TEACHER = {"updates": 240, "learning_rate": 1e-4, "frozen_layers": 3}
_STUDENT = {"least_text": 200_000, "dropout": 0.15}


class Columns(NamedTuple):
    tagsets: Tagsets
    derived: list[str]


def choose_columns(
    sentences: Sequence[Sentence], wanted: Sequence[str], base: ModelFile | None = None
) -> Columns:
    """A base model's columns stay unless others are `wanted`, and its tags keep their numbers."""
    filled, inherited = filled_columns(sentences), base.manifest.columns if base else []
    if not (with_tags := [column for column in filled if column in TAG_COLUMNS]):
        raise PostaggerError("The corpus has no tags: every tag column holds only _.")
    lacking = [column for column in wanted if column not in filled]
    if missing := [c for c in lacking if c not in inherited or len(lacking) == len(wanted)]:
        raise PostaggerError(f"The corpus has no {missing[0]} tags. It has: {', '.join(filled)}.")
    chosen = set(wanted or [*usual_columns(filled), *inherited])
    # A lemma is worked out from tags, so it brings the columns that it reads.
    if not chosen.intersection(with_tags):
        chosen.update(usual_columns(with_tags))
    derived = [name for name, row in COLUMNS.items() if row.derived and name in chosen]
    if derived and base and base.manifest.derived:
        with base.reading():
            chosen.update(unpack_lemmas(base.members).columns)
    old = base.manifest.tags if base else {}
    tagsets = {
        column: list(
            dict.fromkeys(
                [*old.get(column, ()), *(count_tags(sentences, column) if column in filled else ())]
            )
        )
        for column in TAG_COLUMNS
        if column in chosen
    }
    return Columns(tagsets, derived)


def choose_settings(
    request: Request, kind: Kind, base: ModelFile | None, teaching_encoder: str = ""
) -> Settings:
    defaults = _STUDENT if teaching_encoder else {}
    if base is not None:
        return _fine_tuning_settings(request, kind, base, defaults)
    if teaching_encoder and "embeddings" in kind.settings:
        return request.resolve(kind, {**defaults, "embeddings": HUGGING_FACE + teaching_encoder})
    return request.resolve(kind, defaults)


def teacher_settings(request: Request, encoder: str) -> Settings:
    """Flags and the top of the config file are the student's. `[transformer]` is the teacher's."""
    kind = KINDS["transformer"]
    return Request().resolve(kind, {**_TEACHER, **request.table(kind), "encoder": encoder})


def _fine_tuning_settings(
    request: Request, kind: Kind, base: ModelFile, defaults: Mapping[str, Any]
) -> Settings:
    own = kind_named(base.manifest.kind)
    if own.encoder is None:
        raise PostaggerError(
            f"{base.name} is a {own.name} model, which --from cannot fine-tune. "
            "It takes any network but a transformer."
        )
    recorded, kept = base.manifest.settings, (*SHAPE_SETTINGS, "licence", "review_below")
    inherited = {name: recorded[name] for name in kept if name in recorded} | _FINE_TUNING
    with base.reading():
        saved = Request().resolve(own, inherited)
    chosen = request.resolve(kind, {**defaults, **inherited})
    changed = ["kind"] * (kind != own) + [
        name
        for name in SHAPE_SETTINGS
        if getattr(chosen, name) != getattr(saved, name)
        and not why_unused(name, own, chosen, Circumstances())
    ]
    if changed:
        raise UsageError(f"--from keeps the model's shape, so {', '.join(changed)} cannot be set.")
    return chosen
