"""Known tag sets, and the naming and mapping of a corpus's tag columns."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from postagger.columns import BLANK, COLUMNS
from postagger.errors import PostaggerError, error_at, quoted
from postagger.io.inputs import PathLike, Source, read_lines
from postagger.io.notices import log
from postagger.sentence import Sentence, filled_columns, flat_labels

# Universal Dependencies' seventeen, and the three more of Petrov, Das and McDonald's twelve.
UNIVERSAL = {
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"),
    *("PUNCT", "SCONJ", "SYM", "VERB", "X", "CONJ", "PRT", "."),
}
PENN = {
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "LS", "MD", "NN", "NNS", "NNP"),
    *("NNPS", "PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB"),
    *("VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB"),
}
_SAMPLE_SENTENCES = 200


def are_universal(tags: Sequence[str]) -> bool:
    return bool(tags) and sum(tag in UNIVERSAL for tag in tags) >= 0.9 * len(tags)


def first_alternative(tag: str) -> str:
    """Penn's `VBN|JJ` means either. Other tag sets join the parts of one tag with bars."""
    if "|" in tag and PENN.issuperset(alternatives := tag.split("|")):
        return alternatives[0]
    return tag


def _labels(sentences: Iterable[Sentence], column: str) -> list[str]:
    return list(filter(None, flat_labels(sentences, column)))


def name_columns(sentences: Sequence[Sentence]) -> None:
    """Call a corpus's only tag column `upos` if its tags are Universal ones, else `xpos`."""
    sample = sentences[:_SAMPLE_SENTENCES]
    upos, xpos = _labels(sample, "upos"), _labels(sample, "xpos")
    if xpos and not upos and are_universal(xpos):
        old, new = "xpos", "upos"
    elif upos and xpos in ([], upos) and not are_universal(upos):
        old, new = "upos", "xpos"
    else:
        return
    for sentence in sentences:
        if old in sentence.columns:
            tags = sentence.columns.pop(old)
            sentence.columns.pop(new, None)
            sentence.columns = {new: tags, **sentence.columns}


def drop_unlabelled_columns(sentences: Sequence[Sentence]) -> None:
    """A file whose features or lemmas are nothing but blanks was just never given any."""
    filled = filled_columns(sentences)
    for name, column in COLUMNS.items():
        if (column.blank_is_label or column.derived) and name not in filled:
            for sentence in sentences:
                sentence.columns.pop(name, None)


def read_tag_map(path: PathLike) -> dict[str, str]:
    mapping: dict[str, str] = {}
    source = Source.of(path)
    for number, line in enumerate(read_lines(source), 1):
        cells = line.split()
        if len(cells) == 1:
            cells = re.split(r"(?<=.)[,;](?=.)", cells[0], maxsplit=1)
        if not cells or (line.startswith("#") and len(cells) != 2):
            continue
        if len(cells) != 2:
            raise error_at(source.name, number, "expected a fine tag, then a coarse one.")
        if mapping.setdefault(cells[0], cells[1]) != cells[1]:
            raise error_at(source.name, number, f"{quoted(cells[0])} is mapped to two tags.")
    return mapping


def map_tags(sentences: Sequence[Sentence], exact: Mapping[str, str], name: str) -> None:
    """Map the column whose tags the file lists. Brown's maps differ from its tags in case."""
    mapping = {fine.lower(): coarse for fine, coarse in exact.items()} | dict(exact)
    sample = sentences[:_SAMPLE_SENTENCES]
    covered = {c: sum(tag in mapping for tag in _labels(sample, c)) for c in ("xpos", "upos")}
    column = max(covered, key=covered.__getitem__)
    if sample and not covered[column]:
        raise PostaggerError(f"{name} maps none of the corpus's tags. Put the fine tag first.")
    unmapped: Counter[str] = Counter()
    for sentence in sentences:
        if tags := sentence.columns.get(column):
            unmapped.update(tag for tag in tags if tag not in mapping and tag != BLANK)
            sentence.columns[column] = [mapping.get(tag, tag) for tag in tags]
    if unmapped:
        listed = " ".join(tag for tag, _ in unmapped.most_common(15))
        log.warning("%s leaves %d tags as they are: %s", name, len(unmapped), listed)
