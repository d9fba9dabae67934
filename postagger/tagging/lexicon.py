"""The user's list of words: each stays in one piece, and takes the tags and lemma listed for it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from postagger.columns import BLANK
from postagger.corpus.formats.tables.cells import headed_records
from postagger.errors import PostaggerError, expected, quoted
from postagger.features.batch import Batch
from postagger.features.cache import FormCache
from postagger.forms import fold_case, plain_form, plain_forms
from postagger.io.inputs import PathLike, Source, read_lines
from postagger.model.schema import Manifest
from postagger.tagging import scorers
from postagger.tagging.known import Allowed, narrow_leaders

_LEMMA = "lemma="


class Reading(NamedTuple):
    """One line's tags for a word, and the lemma that it has with those."""

    tags: frozenset[str]
    lemma: str | None


Entries = dict[str, list[Reading]]
LexiconSource = PathLike | Mapping[str, Iterable[str]]


def read_lexicon(source: LexiconSource, manifest: Manifest) -> Entries:
    known = {tag for tags in manifest.tags.values() for tag in tags}
    if isinstance(source, Mapping):
        lines: Iterable[tuple[str, str, list[str]]] = (
            ("Lexicon", word, [items] if isinstance(items, str) else list(items))
            for word, items in source.items()
        )
    else:
        lines = _lines(Source.of(source), known)
    entries: Entries = {}
    for place, word, items in lines:
        if not word.strip():
            raise PostaggerError(f"{place}: an entry has no word.")
        if not all(isinstance(item, str) for item in items):
            raise expected("a word's tags to be strings", items)
        tags = [item for item in items if not item.startswith(_LEMMA)]
        lemmas = [item.removeprefix(_LEMMA).strip() for item in items if item.startswith(_LEMMA)]
        for tag in tags:
            if tag not in known:
                raise PostaggerError(
                    f"{place}: the model has no tag {quoted(tag)}. `postagger info` lists its "
                    "tags. After a word that holds spaces, put a tab, even if no tag follows. "
                    f"Write a lemma as {_LEMMA}leaf, or give the file a header that names it."
                )
        if len(lemmas) > 1 or not all(_may_be_a_lemma(lemma, known) for lemma in lemmas):
            raise PostaggerError(f"{place}: give one lemma, after the tags, as in {_LEMMA}leaf.")
        if lemmas and not manifest.derived:
            raise PostaggerError(f"{place}: this gives a lemma, and the model has no lemma column.")
        reading = Reading(frozenset(tags), lemmas[0] if lemmas else None)
        entries.setdefault(plain_form(word), []).append(reading)
    return entries


def _may_be_a_lemma(text: str, known: set[str]) -> bool:
    return bool(text) and "\t" not in text and known.isdisjoint(re.split("[ ,;]", text)[1:])


def _lines(source: Source, known: set[str]) -> Iterator[tuple[str, str, list[str]]]:
    """The place, the word and the other items of each entry."""
    lines = list(read_lines(source))
    if (records := headed_records(lines, "lemma")) is not None:
        for number, cells in records:
            named = " ".join(cell for role, cell in cells.items() if role not in ("form", "lemma"))
            lemma = [_LEMMA + cells["lemma"]] if cells["lemma"] not in ("", BLANK) else []
            yield f"{source.name}, line {number}", cells["form"], [*named.split(), *lemma]
        return
    for number, line in enumerate(lines, 1):
        line, lemma = _without_lemma(line.lstrip(" \t").rstrip(" "))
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
            yield f"{source.name}, line {number}", word.strip(" "), [*tags, *lemma]


def _without_lemma(line: str) -> tuple[str, list[str]]:
    """Take off a last item such as `lemma=leaf`. A tab that ends the word stays."""
    if found := re.fullmatch(rf"(.+?)[ ,;]*([\t ,;])({_LEMMA}.*?)[\t,;]*", line):
        return found[1] + "\t" * (found[2] == "\t" and "\t" not in found[1]), [found[3]]
    return line, []


class Lexicon:
    """An entry binds each column that it names a tag of. One in lower case binds any case."""

    def __init__(self, entries: Entries, manifest: Manifest) -> None:
        self._tagsets = manifest.tags
        self._readings = [[], *entries.values()]
        self._numbers = {word: number for number, word in enumerate(entries, 1)}
        self._gives_lemma = np.array([any(r.lemma for r in own) for own in self._readings])
        # The columns whose tags choose among a word's lemmas.
        named = {tag for own in self._readings for r in own if r.lemma for tag in r.tags}
        self.lemmas_read = [c for c, tags in manifest.tags.items() if not named.isdisjoint(tags)]
        # Many words share their tags, so the work is done for each distinct choice.
        listed = [frozenset(r.tags for r in own if r.tags) for own in self._readings]
        choices = {choice: number for number, choice in enumerate(dict.fromkeys(listed))}
        self._choice_of = np.array(list(map(choices.__getitem__, listed)))
        allowed = [_allowed_by_any(choice, manifest) for choice in choices]
        self._penalties = {
            column: np.where([each[column] for each in allowed], 0, -np.inf).astype(np.float32)
            for column in manifest.tags
        }
        self._cache = FormCache(self._look_up)

    def _look_up(self, forms: list[str]) -> list[np.ndarray]:
        get = self._numbers.get
        return [np.array([get(form) or get(fold_case(form), 0) for form in plain_forms(forms)])]

    def _entry_numbers(self, forms: Sequence[str]) -> np.ndarray:
        rows = self._cache.rows(forms)
        return self._cache.tables[0].take(rows)

    def restricted(self, forms: Sequence[str], reading: scorers.Reading) -> scorers.Reading:
        choices = self._choice_of.take(self._entry_numbers(forms)).take(reading.form_of_case)

        def within_choices(column: str, cases: np.ndarray | None) -> np.ndarray:
            scores = reading.score_of(column, cases)
            own = choices if cases is None else choices[cases]
            listed = np.flatnonzero(own)
            scores[listed] += self._penalties[column][own[listed]]
            return scores

        return reading._replace(score_of=within_choices)

    def put_lemmas(self, batch: Batch, tags: Mapping[str, np.ndarray], lemmas: np.ndarray) -> None:
        """A word takes the lemma of its first line that allows its tags, which are numbers."""
        numbers = self._entry_numbers(batch.forms).take(batch.numbers)
        for at in np.flatnonzero(self._gives_lemma.take(numbers)).tolist():
            for reading in self._readings[numbers[at]]:
                if reading.lemma and all(
                    self._tagsets[column][tags[column][at]] in reading.tags
                    or reading.tags.isdisjoint(self._tagsets[column])
                    for column in self.lemmas_read
                ):
                    lemmas[at] = reading.lemma
                    break


def _allowed_by_any(lines: Collection[frozenset[str]], manifest: Manifest) -> Allowed:
    """A word's lines are alternatives, unless each is about other columns and they can agree."""
    named = [c for c, tags in manifest.tags.items() for line in lines if not line.isdisjoint(tags)]
    together, can_agree = _allowed(frozenset[str]().union(*lines), manifest)
    if len(lines) < 2 or (can_agree and len(named) == len(set(named))):
        return together
    apart = [_allowed(line, manifest)[0] for line in lines]
    return {column: np.any([each[column] for each in apart], axis=0) for column in together}


def _allowed(line: frozenset[str], manifest: Manifest) -> tuple[Allowed, bool]:
    """The tags that one line allows, and whether training saw any combination of them."""
    allowed, binding = {}, []
    for column, tags in manifest.tags.items():
        named = np.array([tag in line for tag in tags])
        allowed[column] = named if named.any() else ~named
    for column, agreement in manifest.agreement.items():
        # A name such as SYM may be in two columns, and then says nothing of the second.
        of_leaders = {tag for leader in agreement.leaders for tag in manifest.tags[leader]}
        binding += [column] * (not (line - of_leaders).isdisjoint(manifest.tags[column]))
    return allowed, narrow_leaders(allowed, binding, manifest)
