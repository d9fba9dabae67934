"""The user's list of words: each stays in one piece, and takes one of the tags listed for it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from postagger.errors import PostaggerError, quoted
from postagger.features.cache import FormCache
from postagger.forms import fold_case, plain_form, plain_forms
from postagger.io.inputs import PathLike, Source, read_lines

Entries = dict[str, set[str]]
LexiconSource = PathLike | Mapping[str, Iterable[str]]


def read_lexicon(source: LexiconSource, tagsets: Mapping[str, list[str]]) -> Entries:
    known = {tag for tags in tagsets.values() for tag in tags}
    if isinstance(source, Mapping):
        items: Iterable[tuple[str, str, list[str]]] = (
            ("Lexicon", word, [tags] if isinstance(tags, str) else list(tags))
            for word, tags in source.items()
        )
    else:
        items = _lines(Source.of(source), known)
    entries: Entries = {}
    for place, word, tags in items:
        if not word.strip():
            raise PostaggerError(f"{place}: an entry has no word.")
        for tag in tags:
            if tag not in known:
                raise PostaggerError(
                    f"{place}: the model has no tag {quoted(tag)}. `postagger info` lists its "
                    "tags. After a word that holds spaces, put a tab, even if no tag follows."
                )
        entries.setdefault(plain_form(word), set()).update(tags)
    return entries


def _lines(source: Source, known: set[str]) -> Iterator[tuple[str, str, list[str]]]:
    for number, line in enumerate(read_lines(source), 1):
        line = line.lstrip(" \t").rstrip(" ")
        separator = "\t" if "\t" in line else " " if " " in line else "(?<=.)[,;]"
        if line.endswith("\t") and "\t" not in line.rstrip() and known.issuperset(line.split()[1:]):
            separator = r"\s"  # a stray tab at the end of `lead NOUN`
        word, *rest = re.split(separator, line, maxsplit=1)
        tags = [
            tag
            for item in "".join(rest).split()
            for tag in ([item] if item in known else filter(None, re.split("[,;]", item)))
        ]
        heading = number == 1 and word.lower() in ("word", "form", "token") and tags
        if line.strip(",;\t") and (
            (known.issuperset(tags) and tags) or not (heading or line[0] == "#")
        ):
            yield f"{source.name}, line {number}", word.strip(" "), tags


class Lexicon:
    """An entry binds each column that it names a tag of. One in lower case binds any case."""

    def __init__(self, entries: Entries, tagsets: Mapping[str, list[str]]) -> None:
        choices = list(dict.fromkeys(map(frozenset, entries.values())))
        number_of = {choice: number for number, choice in enumerate(choices, 1)}
        self._numbers = {word: number_of[frozenset(tags)] for word, tags in entries.items()}
        self._penalties = {}
        for column, tags in tagsets.items():
            allowed = np.array([[tag in choice for tag in tags] for choice in [(), *choices]])
            allowed[~allowed.any(1)] = True
            self._penalties[column] = np.where(allowed, 0, -np.inf).astype(np.float32)
        self._cache = FormCache(self._look_up)

    def _look_up(self, forms: list[str]) -> list[np.ndarray]:
        get = self._numbers.get
        return [np.array([get(form) or get(fold_case(form), 0) for form in plain_forms(forms)])]

    def restrict(self, forms: Sequence[str], scores: dict[str, np.ndarray]) -> None:
        rows = self._cache.rows(forms)
        numbers = self._cache.tables[0].take(rows)
        listed = np.flatnonzero(numbers)
        for column, penalties in self._penalties.items():
            scores[column][listed] += penalties[numbers[listed]]
