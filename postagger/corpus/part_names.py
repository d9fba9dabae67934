"""Which part of a corpus a file is, going by its name and by the names beside it."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

# The part of files whose names do not say train, dev or test.
UNSPLIT = "all"
PARTS = ("train", "dev", "test")

_PART_OF_WORD = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation", "testa"), "dev"),
    **dict.fromkeys(("test", "testing", "testb", "heldout", "holdout"), "test"),
}
# Words that say nothing of what a file is about. So do numbers and single letters.
_FILLER = re.compile(
    "set|data|split|part|fold|corpus|sentences|gold|final|full|tagged|ud|conll[a-z]*"
    "|txt|tsv|csv|pos|mrg|gz|bz|xz|zst|zip|[a-z]"
)


class Mark(NamedTuple):
    """A word such as `train` in a path."""

    part: str
    # The path up to the file or folder whose name has the word. All under it are one set.
    group: str
    # The other words of that name: `(["en", "ewt"], [])` for `en_ewt-ud-train.conllu`.
    before: tuple[str, ...]
    after: tuple[str, ...]


def mark_parts(paths: Collection[str]) -> dict[str, Mark]:
    """The mark of each path that names a part.

    `train` and the like are ordinary words too, as in `train_timetables` and `night_train`. They
    name parts where the paths together look like a split. Otherwise `train` counts only as a whole
    name, or where every name ends in it, and `dev` at the end of a name. `test` counts anywhere
    in a file's name, since to train on a test set would be the worse error.
    """
    marks = {path: mark for path in paths if (mark := _find_mark(path))}
    if _look_like_a_split(marks.values(), all_marked=len(marks) == len(paths)):
        return marks
    return {
        path: mark
        for path, mark in marks.items()
        if not (mark.before or mark.after)
        or (mark.part == "test" and (mark.group == path or not mark.after))
        or (not mark.after and (mark.part == "dev" or len(marks) == len(paths)))
    }


def _look_like_a_split(marks: Collection[Mark], all_marked: bool) -> bool:
    """Different parts are named: by every path, at the ends of names, or in names that match."""
    parts_by_sign = defaultdict(set)
    for mark in marks:
        parts_by_sign[all_marked or not mark.after or (mark.before, mark.after)].add(mark.part)
    return any(len(parts) > 1 for parts in parts_by_sign.values())


def _find_mark(path: str) -> Mark | None:
    names = path.split("/")
    for depth in reversed(range(len(names))):
        words = [w for w in re.findall("[a-z]+", names[depth].lower()) if not _FILLER.fullmatch(w)]
        for at in reversed(range(len(words))):
            if part := _PART_OF_WORD.get(words[at]):
                group = "/".join(names[: depth + 1])
                return Mark(part, group, tuple(words[:at]), tuple(words[at + 1 :]))
    return None
