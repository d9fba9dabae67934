"""What a model knows of lemmas: `lemmas.json`, and its arrays as `lemmas.*.npy`.

The names here are the file's own. A new field needs a default that suits the models which exist.
"""

from dataclasses import dataclass

import msgspec
import numpy as np

from postagger.features.hashing import HashTable
from postagger.model.members import Members, pack, unpack_array

WEIGHT_BITS = 19
_TABLES = ("entries", "known", "triggers")
_RANKERS = ("edit", "casing")


class Change(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """What makes a lemma of a word in lower case, once some letters are cut off its end.

    `gemacht` less its `t` becomes `machen` by `Change(ending="en", old_front="ge")`, and
    `häuser` less its `er` becomes `haus` by `Change(old_inside="ä", new_inside="a")`.
    """

    ending: str = ""
    old_front: str = ""
    new_front: str = ""
    old_inside: str = ""
    new_inside: str = ""
    # In place of all these: a rare lemma, in a cipher whose key is the word that it belongs to.
    sealed: bytes = b""


@dataclass
class LemmaTables:
    # The columns whose tags are evidence. The first is the coarsest.
    columns: list[str]
    # The letters of the corpus, in lower case.
    alphabet: str
    # Whether I is the capital of ı, as in Turkish.
    dotless_i: bool
    changes: list[Change]
    # From a word with its tags to [the number of a change, the letters to cut, a casing].
    entries: HashTable
    # From a lemma in lower case, alone or with a tag, to [how many forms have it, its casing].
    known: HashTable
    # From the letters at a cut to [the number of a change, the most letters to cut]. Keys repeat.
    triggers: HashTable
    # For the choice of an edit, and of a casing: a weight for each hashed feature.
    weights: dict[str, np.ndarray]


class _Described(msgspec.Struct, kw_only=True):
    columns: list[str]
    alphabet: str = ""
    dotless_i: bool = False
    changes: list[Change] = msgspec.field(default_factory=list)


def no_weights() -> dict[str, np.ndarray]:
    return {name: np.zeros(1 << WEIGHT_BITS, np.int16) for name in _RANKERS}


def is_lemma_member(name: str) -> bool:
    return name.startswith("lemmas.")


def pack_lemmas(tables: LemmaTables) -> Members:
    arrays = {}
    for name in _TABLES:
        table: HashTable = getattr(tables, name)
        arrays[f"{name}.keys"] = table.keys
        arrays[f"{name}.rows"] = table.rows.astype(np.min_scalar_type(table.rows.max()))
    for name, weights in tables.weights.items():
        arrays[f"{name}.features"] = np.flatnonzero(weights).astype(np.int32)
        arrays[f"{name}.weights"] = weights[weights != 0]
    described = _Described(**{name: getattr(tables, name) for name in _Described.__struct_fields__})
    return pack(lemmas=described, **{f"lemmas.{name}": array for name, array in arrays.items()})


def unpack_lemmas(members: Members) -> LemmaTables:
    def array(name: str) -> np.ndarray:
        return unpack_array(members, f"lemmas.{name}")

    described, weights = msgspec.json.decode(members["lemmas.json"], type=_Described), no_weights()
    for name, own in weights.items():
        own[array(f"{name}.features")] = array(f"{name}.weights")
    tables = {name: HashTable(array(f"{name}.keys"), array(f"{name}.rows")) for name in _TABLES}
    return LemmaTables(
        described.columns,
        described.alphabet,
        described.dotless_i,
        described.changes,
        **tables,
        weights=weights,
    )
