"""Bringing a model of an earlier format up to the current one, in memory, as it is opened."""

from collections.abc import Callable
from typing import Any

import msgspec

from postagger.model.members import Members
from postagger.model.schema import FORMAT
from postagger.model.training_words import TrainingWords

Fields = dict[str, Any]


class _ListedWords(msgspec.Struct):
    counts: dict[str, int]
    ambiguous: dict[str, set[str]]


def _from_format_1(manifest: Fields, members: Members) -> None:
    """Format 1 lists its training words in clear, and knows agreement for FEATS alone."""
    if allowed := manifest.pop("feats_of_upos", None):
        pairs = [(upos, feats) for upos, own in enumerate(allowed) for feats in own]
        manifest["agreement"] = {"feats": {"leaders": ["upos"], "combinations": pairs}}
    listed = msgspec.json.decode(members.pop("training_words.json"), type=_ListedWords)
    ambiguous = {column: listed.ambiguous.get(column, ()) for column in manifest["tags"]}
    members |= TrainingWords.of(listed.counts, ambiguous).pack()

    # Imported here, since a model of the current format may never need its segmenter.
    from postagger.model.first_format import read_segmenter
    from postagger.model.segmenter import is_segmenter_member, pack_segmenter

    segmenter = pack_segmenter(read_segmenter(members, listed.counts))
    for name in list(filter(is_segmenter_member, members)):
        del members[name]
    members |= segmenter


# For each earlier format, the step that leads to the next.
_STEPS: dict[int, Callable[[Fields, Members], None]] = {1: _from_format_1}


def migrate(manifest: Fields, members: Members) -> None:
    while manifest["format"] < FORMAT:
        _STEPS[manifest["format"]](manifest, members)
        manifest["format"] += 1
