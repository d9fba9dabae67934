"""OntoNotes and CoNLL-2012: a document, a part, a number, a word, its tag, and any more fields."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from postagger.columns import BLANK
from postagger.corpus.formats.base import Format, Origin, Sample
from postagger.corpus.formats.slash import unescape
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import error_at, quoted
from postagger.sentence import Heading, Sentence

_ROW = re.compile(r"[ \t]*([^ \t]+)[ \t]+\d+[ \t]+(\d+)[ \t]+([^ \t]+)[ \t]+([^ \t]+)(.*)")
# What the corpus has for a word that was not annotated, and for one whose text is withheld.
_NO_TAG, _NO_WORD = "XX", "[WORD]"


def _detect(sample: Sample) -> bool:
    """The sixth field is a bit of a parse."""
    rows = [_ROW.match(row) for row in sample.rows]
    fitting = sum(bool(row and re.match(r"\s+(\S*\*\S*|-)\s", row[5])) for row in rows)
    return fitting > 0.9 * len(rows)


def read_ontonotes(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    name, document = origin.name, ""
    numbered = (each for each in enumerate(lines, 1) if not each[1].startswith("#"))
    for is_filled, block in groupby(numbered, lambda each: bool(each[1].strip())):
        forms: list[str] = []
        tags, numbers, heading = [], [], None
        for number, line in block if is_filled else ():
            if (row := _ROW.match(line)) is None:
                problem = "does not begin with a document, two numbers, a word and a tag."
                raise error_at(name, number, f"{quoted(line)} {problem}")
            if row[3] == _NO_WORD:
                raise error_at(name, number, "the words are withheld. Give the *_conll files.")
            if forms and row[2] == "0":
                raise error_at(name, number, "a blank line must end the sentence before this.")
            if row[1] != document:
                heading = Heading(document := row[1])
            # Transcripts write a stop as `/.`.
            forms.append(row[3][1:] if row[3] in ("/.", "/?", "/-") else unescape(row[3]))
            tags.append(BLANK if row[4] == _NO_TAG else row[4])
            numbers.append(number)
            if len(forms) > LONGEST_SENTENCE:
                raise unbroken_sentence(name, numbers[0])
        if forms:
            yield Sentence(forms, {"xpos": tags}, path=name, lines=numbers, new_document=heading)


FORMATS = (Format(name="ontonotes", detect=_detect, read=read_ontonotes),)
