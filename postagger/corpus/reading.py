"""Reading a corpus, whole or by part, and refusing what cannot be a tagged corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from postagger.corpus.formats import ReadOptions, read_file
from postagger.corpus.limits import LONGEST_SENTENCE, MOST_TAGS, unbroken_sentence
from postagger.corpus.sources import UNSPLIT, find_parts
from postagger.corpus.tagsets import PENN, UNIVERSAL, map_tags, name_columns
from postagger.errors import PostaggerError, quoted
from postagger.io.inputs import PathLike, Source
from postagger.sentence import BLANK, Sentence, count_words, filled_columns

# A path or a name such as `ud:English-EWT`, or sentences that are read already.
Corpus = PathLike | Sequence[Sentence]

# A file of rows with no break at all is one sentence only if it is short.
_LONGEST_UNBROKEN = 200


def stream_sentences(sources: Iterable[Source], options: ReadOptions) -> Iterator[Sentence]:
    sentences: Iterator[Sentence] = chain.from_iterable(read_file(s, options) for s in sources)
    if options.tag_map is not None:
        sentences = map_tags(sentences, options.tag_map)
    return name_columns(sentences)


def read_parts(
    corpus: Corpus, options: ReadOptions, wanted: Sequence[str] | None = None
) -> dict[str, list[Sentence]]:
    """The sentences of each wanted part that the corpus has."""
    if isinstance(corpus, Sequence) and not isinstance(corpus, str):
        return {UNSPLIT: _checked(list(corpus), "The corpus")}
    return {
        part: _checked(list(stream_sentences(sources, options)), str(corpus))
        for part, sources in find_parts(corpus, options).items()
        if wanted is None or part in wanted
    }


def read_whole(corpus: Corpus, options: ReadOptions) -> list[Sentence]:
    return list(chain.from_iterable(read_parts(corpus, options).values()))


def read_part(corpus: Corpus, part: str, options: ReadOptions) -> list[Sentence]:
    """The named part of a folder, or the whole of a corpus that has no such part."""
    parts = read_parts(corpus, options, (part, UNSPLIT))
    if not parts:
        raise PostaggerError(f"{corpus} has no {part} file. Name the file that you mean.")
    return parts.get(part) or parts[UNSPLIT]


def read_corpus(
    corpus: PathLike,
    part: str | None = None,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
) -> list[Sentence]:
    """Read a corpus, or its `train`, `dev` or `test` part, in any supported format."""
    options = ReadOptions(format, encoding, fields, tag_map)
    if part is not None:
        return read_part(corpus, part, options)
    return read_whole(corpus, options)


def _checked(sentences: list[Sentence], name: str) -> list[Sentence]:
    if not sentences:
        raise PostaggerError(f"{name} is empty: it holds no sentences.")
    longest = max(sentences, key=len)
    in_rows = longest.rows is None and len(set(longest.lines or ())) > 1
    unbroken = in_rows and sum(each.path == longest.path for each in sentences) == 1
    if len(longest) > (limit := _LONGEST_UNBROKEN if unbroken else LONGEST_SENTENCE):
        raise unbroken_sentence(longest.path or name, (longest.lines or [1])[0], limit)
    forms = {form for sentence in sentences for form in sentence.forms}
    for column in filled_columns(sentences):
        tags = {tag for sentence in sentences for tag in sentence.columns.get(column, ())} - {BLANK}
        if len(tags) > MOST_TAGS or (
            column != "feats" and _are_words(tags, forms, count_words(sentences))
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
