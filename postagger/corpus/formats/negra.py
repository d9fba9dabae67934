"""NEGRA's export format, in which TIGER and TüBa-D/Z come too."""

import re
from collections.abc import Iterable, Iterator

from postagger.columns import BLANK
from postagger.corpus.formats.base import Format, Origin, Sample
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import error_at, quoted
from postagger.sentence import Sentence


def _detect(sample: Sample) -> bool:
    return any(re.match(r"#(BOS \d|FORMAT [34]\s*$)", line) for line in sample.lines)


def read_negra(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    name, sentence = origin.name, None
    for number, line in enumerate(lines, 1):
        row = line.partition("%%")[0].strip()
        cells = re.split(r"\s*\t\s*", row) if "\t" in row and row[0] != "#" else row.split()
        if cells[:1] == ["#BOS"] and sentence is None:
            sentence = Sentence([], {"xpos": [], "lemma": []}, path=name, lines=[])
        elif sentence is None or not cells or re.fullmatch(r"#\d{3}", cells[0]):
            continue  # the tables that open the file, and the nodes of a tree
        elif cells[0] == "#EOS":
            if sentence.forms:
                yield sentence
            sentence = None
        elif len(cells) < 5 or cells[0] == "#BOS":
            raise error_at(name, number, f"{quoted(line)} is no word's row. Is #EOS missing?")
        else:
            # Format 4 has a lemma before the tag. Secondary edges add two fields each.
            lemma, tag = cells[1:3] if len(cells) % 2 == 0 else ("--", cells[1])
            assert sentence.lines is not None
            sentence.forms.append(cells[0])
            sentence.columns["xpos"].append(tag)
            sentence.columns["lemma"].append(BLANK if lemma == "--" else lemma)
            sentence.lines.append(number)
            if len(sentence) > LONGEST_SENTENCE:
                raise unbroken_sentence(name, sentence.lines[0])
    if sentence is not None:
        raise error_at(name, number, "the last sentence has no #EOS. Is the file cut short?")


FORMATS = (Format(name="negra", detect=_detect, read=read_negra),)
