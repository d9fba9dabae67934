"""The columns that a tagger can fill. All that sets one apart from another is in its row here."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from postagger.errors import UsageError, does_not_apply

BLANK = "_"


@dataclass(frozen=True, kw_only=True)
class Column:
    name: str
    # Its field in CoNLL-U. A column that has none of its own goes into MISC, under `misc_key`.
    conllu_field: str
    misc_key: str | None = None
    # A pattern for the headings that name it in a table, in lower case and without punctuation.
    headings: str
    # A pattern that all its tags match, by which it is known in a table with no header.
    tag_pattern: str | None = None
    # Whether a blank says "none of these", which is a label, or "not labelled".
    blank_is_label: bool = False
    # Whether its tags are bundles of features. There are hundreds of those, so they are learned
    # and written only on request, listed only in part, and never taken for another column's.
    bundled: bool = False
    # Whether its tags mark spans, in the BIO scheme, which are scored as well as the tags.
    marks_spans: bool = False
    # Whether it is worked out from the word and its tags, and so has no fixed set of tags itself.
    derived: bool = False
    loss_weight: float = 1.0
    # The columns that are decided first. Its tags agree with theirs, or are derived from them.
    follows: tuple[str, ...] = ()


_ROWS = (
    Column(name="upos", conllu_field="upos", headings="upos(tag)?|cpos(tag)?|universal(pos|tag)?"),
    Column(name="xpos", conllu_field="xpos", headings="xpos(tag)?", follows=("upos",)),
    Column(
        name="feats",
        conllu_field="feats",
        headings="feats|features|morph(ology)?",
        tag_pattern=".*=.*",
        blank_is_label=True,
        bundled=True,
        loss_weight=0.4,  # or its many tags take a small network's room from the parts of speech
        follows=("upos", "xpos"),
    ),
    Column(
        name="chunk",
        conllu_field="misc",
        misc_key="Chunk",
        headings="chunks?(tags?)?",
        tag_pattern="O|[BIES]-.+",
        marks_spans=True,
    ),
    Column(
        name="lemma",
        conllu_field="lemma",
        headings="lemmas?|lemmata|lemme|baseform|headword",
        derived=True,
        follows=("upos", "xpos", "feats"),
    ),
)
COLUMNS = {column.name: column for column in _ROWS}
TAG_COLUMNS = [column.name for column in _ROWS if not column.derived]


def column_names(given: str | Iterable[str] | None) -> list[str]:
    """The columns that a user named, as a list or as `upos,xpos`, each once."""
    names = given.split(",") if isinstance(given, str) else list(() if given is None else given)
    for name in names:
        if not isinstance(name, str) or name.strip().lower() not in COLUMNS:
            raise UsageError(f"Unknown column {name!r}. Choose from: {', '.join(COLUMNS)}.")
    return list(dict.fromkeys(name.strip().lower() for name in names))


def one_column(given: str | None, among: Collection[str] = COLUMNS) -> list[str]:
    """The column that `-c` names, as a list of one or of none."""
    if len(names := column_names(given)) > 1:
        raise UsageError(f"-c takes one column, not {', '.join(names)}.")
    if names and names[0] not in among:
        raise does_not_apply(f"-c {names[0]}", f"choose from {', '.join(among)}")
    return names


def usual_columns(available: Iterable[str]) -> list[str]:
    """Those that are learned and written when the user names none."""
    names = list(available)
    usual = [name for name in names if not COLUMNS[name].bundled]
    return usual if any(name in TAG_COLUMNS for name in usual) else names
