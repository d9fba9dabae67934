"""Reading a corpus, whole or by part, and refusing what cannot be a tagged corpus."""

import dataclasses
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, cast

from postagger.columns import BLANK, COLUMNS, TAG_COLUMNS, column_names
from postagger.corpus.formats import ReadOptions, read_file
from postagger.corpus.formats.slash import unescape
from postagger.corpus.limits import LONGEST_SENTENCE, MOST_TAGS, unbroken_sentence
from postagger.corpus.overlap import refuse_overlap, without_copies
from postagger.corpus.part_names import PARTS, UNSPLIT
from postagger.corpus.sources import CorpusFile, find_files
from postagger.corpus.tagsets import (
    PENN,
    UNIVERSAL,
    drop_unlabelled_columns,
    map_tags,
    name_columns,
    read_tag_map,
)
from postagger.errors import PostaggerError, UsageError, does_not_apply, expected, quoted
from postagger.io.inputs import PathLike
from postagger.sentence import Sentence, count_words, filled_columns

# A path or a name such as `ud:English-EWT`, or sentences that are read already.
Corpus = PathLike | Iterable[Sentence] | Iterable[Sequence[tuple[str, str]]]

# A file of rows with no break at all is one sentence only if it is short.
_LONGEST_UNBROKEN = 200
_A_SENTENCE = 'a sentence such as Sentence(["Go"], {"upos": ["VERB"]}) or [("Go", "VERB")]'
_A_CORPUS = "a corpus: a path, a name such as ud:English-EWT, or a list of sentences"


def read_corpus(
    corpus: Corpus,
    part: str | None = None,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
) -> list[Sentence]:
    """Read a corpus, or its `train`, `dev` or `test` part, in any supported format."""
    if part not in (None, *PARTS):
        raise UsageError(f"Unknown part {part!r}. Choose from: {', '.join(PARTS)}.")
    options = ReadOptions(format, encoding, fields, tag_map)
    refuse_unused_options(options, [corpus])
    return read_whole([corpus], options) if part is None else read_part(corpus, part, options)


def is_named(corpus: object) -> bool:
    return isinstance(corpus, str | os.PathLike)


def as_corpora(given: Corpus | Iterable[Corpus]) -> list[Corpus]:
    """One corpus or several, as a list of corpora."""
    if isinstance(given, str | os.PathLike):
        return [given]
    items = _as_list(given)
    several = items and all(is_named(each) or _holds_sentences(each) for each in items)
    return items if several else [items]


def _holds_sentences(given: object) -> bool:
    """NLTK's corpus views are sequences in all but name."""
    is_list = isinstance(given, list) or hasattr(given, "iterate_from")
    return is_list and not _is_pair(next(iter(cast(Iterable[object], given)), ("", "")))


def _is_pair(item: object) -> bool:
    is_two = isinstance(item, tuple | list) and len(item) == 2
    return is_two and isinstance(cast(Sequence[object], item)[0], str)


def refuse_unused_options(
    options: ReadOptions, corpora: Iterable[object], *, has_text: bool = False
) -> None:
    """Sentences that are read already have no format, fields or encoding. Text has the last."""
    if not any(map(is_named, corpora)):
        for name in ("format", "fields") if has_text else ("format", "fields", "encoding"):
            if getattr(options, name) != getattr(ReadOptions(), name):
                raise does_not_apply(name, "it is for files, and these sentences are read already")


def read_whole(corpora: Sequence[Corpus], options: ReadOptions) -> list[Sentence]:
    return list(chain.from_iterable(read_parts(corpora, options).values()))


def read_parts(corpora: Sequence[Corpus], options: ReadOptions) -> dict[str, list[Sentence]]:
    """The sentences of each part that the corpora have."""
    parts = by_part(read_files(named_files(corpora, options), options))
    if given := given_sentences(corpora, options):
        parts = {**parts, UNSPLIT: parts.get(UNSPLIT, []) + given}
    return parts


def read_part(corpus: Corpus, part: str, options: ReadOptions) -> list[Sentence]:
    """The named part of a folder, or the whole of a corpus that has no such part."""
    if not is_named(corpus):
        return given_sentences([corpus], options)
    files = named_files([corpus], options)
    for wanted in (part, UNSPLIT):
        if any(file.part == wanted for file in files):
            return by_part(read_files(files, options, [wanted]))[wanted]
    raise PostaggerError(f"{corpus} has no {part} file. Name the file that you mean.")


def named_files(corpora: Sequence[Corpus], options: ReadOptions) -> list[CorpusFile]:
    return find_files([each for each in corpora if isinstance(each, str | os.PathLike)], options)


def by_part(contents: Mapping[CorpusFile, list[Sentence]]) -> dict[str, list[Sentence]]:
    parts: dict[str, list[Sentence]] = {part: [] for part in (UNSPLIT, *PARTS)}
    for file, sentences in contents.items():
        parts[file.part] += sentences
    return {part: sentences for part, sentences in parts.items() if sentences}


def read_files(
    files: Sequence[CorpusFile], options: ReadOptions, wanted: Collection[str] = (UNSPLIT, *PARTS)
) -> dict[CorpusFile, list[Sentence]]:
    """The sentences of each file of the wanted parts, with no file counted twice.

    One file for each part is a plain split, and then no other part is opened. Where sets are
    pooled, all are read, to make sure that they are not the same sentences cut up twice.
    """
    groups = {(file.part, file.group) for file in files}
    parts = [part for part, _ in groups if part in wanted]
    pooled = len(parts) > len(set(parts)) or (UNSPLIT in parts and len(groups) > 1)
    tag_map = None if options.tag_map is None else read_tag_map(options.tag_map)
    contents: dict[CorpusFile, list[Sentence]] = {}
    together = attrgetter("corpus", "part")
    order = {key: place for place, key in enumerate(dict.fromkeys(map(together, files)))}
    for (name, part), own in groupby(sorted(files, key=lambda f: order[together(f)]), together):
        if pooled or part in wanted:
            read = {file: list(read_file(file.source, options)) for file in own}
            _prepare(list(read.values()), name, tag_map, options)
            contents |= read
    contents = without_copies(contents)
    if pooled:
        refuse_overlap(contents)
    return {file: sentences for file, sentences in contents.items() if file.part in wanted}


def given_sentences(corpora: Sequence[Corpus], options: ReadOptions) -> list[Sentence]:
    """Checked copies of the corpora that are lists. The caller's sentences are never changed."""
    pooled = []
    for corpus in corpora:
        if not is_named(corpus):
            items = _as_list(corpus)
            sentences = [copy for each in items if (copy := _checked_copy(each)).forms]
            drop_unlabelled_columns(sentences)
            if not any(isinstance(each, Sentence) for each in items):
                name_columns(sentences)
            if options.tag_map is not None:
                _prepare([sentences], "The corpus", read_tag_map(options.tag_map), options)
            pooled += _checked(sentences, "The corpus")
    return pooled


def _prepare(
    files: Sequence[list[Sentence]], name: str, tag_map: dict[str, str] | None, options: ReadOptions
) -> None:
    """Settle the columns of one part's files, in place, and check that they make a corpus."""
    for sentences in files:
        drop_unlabelled_columns(sentences)
    sentences = list(chain.from_iterable(files))
    if tag_map is not None:
        map_tags(sentences, tag_map, str(options.tag_map))
    name_columns(sentences)
    _checked(sentences, name)


def _as_list(given: object) -> list[Any]:
    if not isinstance(given, Iterable) or isinstance(given, Sentence | Mapping | bytes):
        raise expected(_A_CORPUS, given)
    return list(given)


def _checked_copy(sentence: object) -> Sentence:
    if isinstance(sentence, list | tuple) and all(map(_is_pair, sentence)):
        pairs = [(unescape(form), tag or BLANK) for form, tag in sentence if tag != "-NONE-"]
        sentence = Sentence([form for form, _ in pairs], {"xpos": [tag for _, tag in pairs]})
    if not isinstance(sentence, Sentence) or not isinstance(sentence.columns, Mapping):
        raise expected(_A_SENTENCE, sentence)
    names = column_names(sentence.columns)
    forms, *tags = lists = [sentence.forms, *sentence.columns.values()]
    for items in lists:
        is_list = isinstance(items, Collection) and not isinstance(items, str)
        if not (is_list and all(isinstance(item, str) for item in items)):
            raise expected("a list of strings, as a sentence's words or tags", items)
    columns = {name: list(own) for name, own in zip(names, tags, strict=True)}
    copy = dataclasses.replace(sentence, forms=list(forms), columns=columns)
    copy.check_lengths()
    return copy


def _checked(sentences: list[Sentence], name: str) -> list[Sentence]:
    if not sentences:
        raise PostaggerError(f"{name} is empty: it holds no sentences.")
    longest = max(sentences, key=len)
    in_rows = longest.rows is None and len(set(longest.lines or ())) > 1
    unbroken = in_rows and sum(each.path == longest.path for each in sentences) == 1
    if len(longest) > (limit := _LONGEST_UNBROKEN if unbroken else LONGEST_SENTENCE):
        raise unbroken_sentence(longest.path or name, (longest.lines or [1])[0], limit)
    forms = {form for sentence in sentences for form in sentence.forms}
    for column in filled_columns(sentences, TAG_COLUMNS):
        tags = {tag for sentence in sentences for tag in sentence.columns.get(column, ())} - {BLANK}
        if len(tags) > MOST_TAGS or (
            not COLUMNS[column].bundled and _are_words(tags, forms, count_words(sentences))
        ):
            raise PostaggerError(
                f"{name} has {len(tags):,} different {column} tags for {len(forms):,} different "
                f"words, such as {', '.join(map(quoted, sorted(tags)[-3:]))}. "
                f"Is this the wrong column? Pick another, as in --fields form=1,{column}=3. "
                f"The limit is {MOST_TAGS:,} tags."
            )
    return sentences


def _are_words(tags: set[str], forms: set[str], words: int) -> bool:
    """Lemmas in the tag column, or words and tags swapped. A small corpus may have rich tags."""
    known = PENN | UNIVERSAL
    if len(forms & known) > max(2, len(forms) / 2, len(tags & known)):
        return True
    if len(tags) <= 20 or len(tags) < 0.6 * len(forms):
        return False
    lemmas = len({tag.lower() for tag in tags} & {form.lower() for form in forms})
    return words > 1000 or len(tags) > 1.5 * len(forms) or lemmas > 0.4 * len(tags)
