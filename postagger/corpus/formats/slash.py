"""word/TAG and word_TAG: Brown, Penn `.pos` files, and our own `slash` output."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from postagger.corpus.formats.base import (
    Format,
    Origin,
    Sample,
    Writer,
    interleaved,
    listed_alternatives,
)
from postagger.corpus.formats.structure import Structure, is_markup
from postagger.corpus.formats.tables.cells import delimiter_of
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.corpus.tagsets import first_alternative
from postagger.errors import PostaggerError, error_at, quoted
from postagger.forms import PENN_BRACKETS, printable
from postagger.sentence import Sentence

_ITEM = re.compile(r"[^ \t]+")
_PENN_MARKUP = re.compile(r"\[|\]|={4,}")
# The People's Daily corpus numbers its lines, and brackets names: `[河口/ns 铁路/n]nt`.
_LINE_NUMBER = re.compile(r"^\s*\d{8}-\d\d-\d{3}-\d{3}/m\s")
_BRACKETED = re.compile(r"(?<![^ \t])\[(?!/)([^\[\]]+/\w+)\]/?\w*")
_PENN_CLOSERS = ("''", ")", "-RRB-", ".")
_DOUBTFUL_BELOW = 0.8
_CYAN, _MARKED_YELLOW, _RESET = "\x1b[36m", "\x1b[1;4;33m", "\x1b[0m"


def unescape(form: str) -> str:
    """Undo Penn's `3\\/4`, `\\*` and `-LRB-`."""
    if "\\" in form:
        return form.replace("\\/", "/").replace("\\*", "*")
    return PENN_BRACKETS.get(form, form)


def find_separator(sample: Sequence[str]) -> str | None:
    items = [i for line in sample if not is_markup(line) for i in _ITEM.findall(line[:10_000])]
    items = [item for item in items if not _PENN_MARKUP.fullmatch(item)]
    counts = {mark: sum(mark in item[1:-1] for item in items) for mark in "/_"}
    separator = max(counts, key=counts.__getitem__)
    return separator if counts[separator] > 0.6 * len(items) else None


def _detect(sample: Sample) -> bool:
    if sample.suffix == ".csv" and delimiter_of(sample) in (",", ";"):
        return False
    return find_separator(sample.rows) is not None


def read_slash(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    lines, name = iter(lines), origin.name
    sample = list(islice(lines, 500))
    separator = find_separator(sample) or "/"
    items = [found for line in sample if not is_markup(line) and (found := _ITEM.findall(line))]
    _refuse_three_parts(list(chain.from_iterable(items)), separator, name)
    penn = any(_PENN_MARKUP.fullmatch(item) for found in items for item in found)
    # In Penn's layout, and with one word on each line, a sentence runs over lines.
    line_ends_sentence = not penn and any(len(found) > 1 for found in items)

    forms: list[str] = []
    tags: list[str] = []
    numbers: list[int] = []
    structure = Structure()

    def finish() -> Iterator[Sentence]:
        if forms:
            sentence = Sentence(forms[:], {"xpos": tags[:]}, path=name, lines=numbers[:])
            sentence.new_document = structure.take_heading()
            yield sentence
        del forms[:], tags[:], numbers[:]

    stopped = False
    for number, line in enumerate(chain(sample, lines), 1):
        if is_markup(line):
            if structure.parts_sentences(line):
                yield from finish()
            structure.follow(line)
            continue
        line = _LINE_NUMBER.sub("", line)
        found = _ITEM.findall(_BRACKETED.sub(r"\1", line) if "]" in line and not penn else line)
        if penn and line.startswith("*x*"):
            continue  # the copyright banner
        for item in found:
            form, _, tag = item.rpartition(separator)
            if separator == "_" and item.endswith("__"):
                form, tag = item[:-2], "_"
            if not (form and tag) or (form.endswith("\\") and penn):
                if not (penn and _PENN_MARKUP.fullmatch(item)):
                    problem = f"{quoted(item)} has no tag. Write each word as word{separator}TAG."
                    raise error_at(name, number, problem)
                if item[0] == "=":
                    yield from finish()
                continue
            if penn:
                if stopped and tag not in _PENN_CLOSERS:
                    yield from finish()
                stopped = tag == "." or (stopped and tag in _PENN_CLOSERS)
            forms.append(unescape(form))
            tags.append(first_alternative(tag))
            numbers.append(number)
            if len(forms) > LONGEST_SENTENCE:
                raise unbroken_sentence(name, numbers[0])
        if not structure.in_sentence and (line_ends_sentence or not (found or penn)):
            yield from finish()
    yield from finish()


def _refuse_three_parts(items: Sequence[str], separator: str, name: str) -> None:
    """Which part of `word/lemma/TAG` is which cannot be known."""
    three = [item for item in items if len(list(filter(None, item.split(separator)))) > 2]
    if len(three) > max(2, 0.8 * len(items)):
        raise PostaggerError(
            f"{name} has three or more parts to a word, as in {quoted(three[0])}. Keep only "
            f"word{separator}TAG, or make it a table and name the fields with --fields."
        )


def write_slash(sentence: Sentence, columns: Sequence[str]) -> str:
    return _line(sentence, sentence.forms, _tags(sentence, columns[0]))


def _write_for_terminal(sentence: Sentence, columns: Sequence[str], colour: bool) -> str:
    """A doubtful tag gets a `?`, and is yellow where the others are cyan."""
    shown = []
    confidences = sentence.confidence or [1.0] * len(sentence)
    for tag, confidence in zip(_tags(sentence, columns[0]), confidences, strict=True):
        doubtful = confidence < _DOUBTFUL_BELOW
        text = printable(tag) + "?" * doubtful
        shown.append(f"{_MARKED_YELLOW if doubtful else _CYAN}{text}{_RESET}" if colour else text)
    return _line(sentence, list(map(printable, sentence.forms)), shown)


def _tags(sentence: Sentence, column: str) -> list[str]:
    if sentence.alternatives is None:
        return sentence.tags_or_blanks(column)
    return listed_alternatives(sentence)


def _line(sentence: Sentence, forms: Sequence[str], tags: Sequence[str]) -> str:
    pieces = interleaved(len(forms), forms, "/", tags, " ")
    pieces[-1:] = " " if sentence.continued else "\n"
    return "".join(pieces)


FORMATS = (
    Format(
        name="slash",
        detect=_detect,
        read=read_slash,
        writer=Writer(
            write=write_slash,
            suffixes=(".txt",),
            columns="one",
            write_for_terminal=_write_for_terminal,
        ),
    ),
)
