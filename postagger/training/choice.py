"""Which columns a model learns, and which tags each of them has."""

from collections.abc import Sequence
from typing import NamedTuple

from postagger.columns import COLUMNS, TAG_COLUMNS, usual_columns
from postagger.corpus.statistics import count_tags
from postagger.errors import PostaggerError
from postagger.model.file import ModelFile
from postagger.model.lemmas import unpack_lemmas
from postagger.sentence import Sentence, filled_columns
from postagger.training.examples import Tagsets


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
