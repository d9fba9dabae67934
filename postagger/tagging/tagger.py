"""The one Tagger, which serves every kind of model."""

import copy
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, TextIO

from postagger.batching import batched, cut, drained
from postagger.columns import column_names
from postagger.errors import UsageError, does_not_apply, expected, quoted
from postagger.io.inputs import PathLike
from postagger.io.notices import log
from postagger.model.catalogue import DEFAULT_MODEL
from postagger.model.file import ModelFile, open_model
from postagger.sentence import Sentence, defer
from postagger.tagging import arguments
from postagger.tagging.backlog import Backlog
from postagger.tagging.known import given_tags, put_back
from postagger.tagging.lexicon import Entries, Lexicon, LexiconSource, read_lexicon
from postagger.tagging.prediction import Prediction, Predictor
from postagger.text.documents import join_documents, part_documents
from postagger.text.layouts import SPLIT_ALREADY, Block, check_layout, cut_blocks, split_block

if TYPE_CHECKING:
    import numpy as np

    from postagger.tagging.lemmas.lemmatizer import Lemmatizer
    from postagger.text.segmenter.segmenter import Segmenter

# A batch ends at whichever of these it reaches first.
_BATCH_WORDS = 40_000
_BATCH_SCORES = 6_000_000  # in one column
_BATCH_ALTERNATIVES = 200_000
_CHARACTERS_PER_WORD = 5


class Tagger:
    """Tags text with one model. Threads may share it, and it pickles whole.

    Confidence and alternatives are for `main`, the first of `columns` that is not the lemma.
    """

    def __init__(
        self, model: ModelFile, columns: Sequence[str] | None = None, lexicon: Entries | None = None
    ) -> None:
        self.model, self.kind, self._entries = model, model.manifest.kind, lexicon
        manifest = model.manifest
        self.columns = column_names(columns) or manifest.columns
        for column in self.columns:
            if column not in manifest.columns:
                raise UsageError(
                    f"The model has no column {column!r}. It has: {', '.join(manifest.columns)}."
                )
        self.tagsets = {c: manifest.tags[c] for c in self.columns if c in manifest.tags}
        with model.reading():
            lemmatizer = self._load_lemmatizer() if "lemma" in self.columns else None
            listed = Lexicon(lexicon, manifest) if lexicon else None
            self._predictor = predictor = Predictor(model, self.columns.copy(), listed, lemmatizer)
        self.main, self.temperature = predictor.main, predictor.temperature
        widest = max(map(len, predictor.names.values()))
        self.batch_words = min(_BATCH_WORDS, _BATCH_SCORES // widest)
        self._backlog = Backlog(predictor.lock)
        weakref.finalize(self, self._backlog.complete).atexit = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.model, self.columns, self._entries)

    def __repr__(self) -> str:
        return f"Tagger(kind={self.kind!r}, columns={self.columns!r})"

    def with_columns(self, columns: Sequence[str]) -> Tagger:
        """The same model and lexicon, for other columns."""
        same = column_names(columns) == self.columns
        return self if same else Tagger(self.model, columns, self._entries)

    def tag(
        self, text: str | TextIO | None, *, layout: str = "text", top_k: int = 0
    ) -> Iterator[Sentence]:
        """Split and tag raw text: a string, or a file that is open for reading."""
        return self.tag_sentences(self._split_text(arguments.as_pieces(text), layout), top_k=top_k)

    def tag_documents(
        self, texts: Iterable[str | None], *, layout: str = "text", top_k: int = 0
    ) -> Iterator[list[Sentence]]:
        """Tag many texts, faster than one by one. Offsets count from the start of each."""
        check_layout(layout)
        groups = batched(arguments.as_texts(texts), _CHARACTERS_PER_WORD * self._batch_size(top_k))

        def tagged(group: list[str]) -> list[list[Sentence]]:
            documents = self.split_documents(group, layout)
            sentences = self.tag_sentences(chain.from_iterable(documents), top_k=top_k)
            return [list(islice(sentences, len(document))) for document in documents]

        return chain.from_iterable(map(tagged, groups))

    def tag_words(
        self, sentences: Iterable[Sequence[str]], *, top_k: int = 0
    ) -> Iterator[Sentence]:
        """Tag sentences that are lists of words already."""
        return self.tag_sentences(arguments.as_sentences(sentences), top_k=top_k)

    def fill_blanks(self, sentences: Iterable[Sentence], *, top_k: int = 0) -> Iterator[Sentence]:
        """Copies of sentences that are partly tagged, with each `_` filled."""
        copies = map(copy.copy, sentences)
        return self.tag_sentences(copies, top_k=top_k, kept=self.model.manifest.columns)

    def tag_sentences(
        self,
        sentences: Iterable[Sentence],
        *,
        top_k: int = 0,
        trusted: Sequence[str] = (),
        kept: Sequence[str] = (),
    ) -> Iterator[Sentence]:
        """Fill in the tags of sentences, in place of any that they have.

        In the `kept` columns only blanks are filled, and the other columns agree with what is
        there. In the `trusted` ones, lemmas go by the tags that the sentences had, and not by ours.
        """
        batches = batched(sentences, self._batch_size(top_k))
        # If a batch held its sentences to the end, the cycle collector would walk all their tags.
        tagged = (self._tagged(each, top_k, trusted, kept) for each in batches)
        return chain.from_iterable(map(drained, tagged))

    def _batch_size(self, top_k: int) -> int:
        if not isinstance(top_k, Integral) or top_k < 0:
            raise expected("top_k to be a whole number, 0 or more", top_k)
        if top_k and self.main not in self.columns:
            raise does_not_apply("--top-k", "a lemma has no alternatives")
        listed = min(top_k, len(self._predictor.names[self.main]))
        return min(self.batch_words, _BATCH_ALTERNATIVES // max(listed, 1))

    def _split_text(self, pieces: Iterable[str], layout: str) -> Iterator[Sentence]:
        check_layout(layout)
        blocks = cut_blocks(pieces, layout, eager=False)
        # A sentence is let go once it is passed on, so a block's tags need not all be held at once.
        return chain.from_iterable(drained(self.split(block)) for block in blocks)

    def split_documents(self, texts: Sequence[str], layout: str = "text") -> list[list[Sentence]]:
        """The sentences of each text, not yet tagged."""
        joined, origins = join_documents(texts)
        return part_documents(self._split_text([joined], layout), origins) if texts else []

    def split(self, block: Block, spans: bool = True) -> list[Sentence]:
        """Find the sentences of a block of text. Without `spans`, offsets may be left out."""
        with self._predictor.lock:
            # Which way a quote faces is told by the spaces around it.
            spans = spans or (self.model.manifest.penn_quotes and block.layout not in SPLIT_ALREADY)
            return split_block(block, lambda: self._segmenter, spans)

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        """For one batch, of about `batch_words` at most. The sentences are left as they are."""
        return Prediction(self._predictor, sentences, self.tagsets)

    def predict_all(self, sentences: Sequence[Sentence]) -> dict[str, list[str]]:
        """The tags of any number of sentences, end to end."""
        found: dict[str, list[str]] = {column: [] for column in self.columns}
        for prediction in map(self.predict, batched(sentences, self.batch_words)):
            for column, tags in found.items():
                tags += prediction.tags(column)
        return found

    def scores(self, sentences: Sequence[Sentence]) -> dict[str, np.ndarray]:
        """[words, tags] for each column that has tags, before calibration."""
        prediction = self.predict(sentences)
        return {column: prediction.scores(column) for column in self.tagsets}

    def _tagged(
        self, batch: list[Sentence], top_k: int, trusted: Sequence[str], kept: Sequence[str]
    ) -> list[Sentence]:
        known = [given_tags(each, kept) for each in batch] if kept else []
        try:
            prediction = Prediction(self._predictor, batch, [self.main], trusted, known)
        except TypeError, AttributeError:
            arguments.refuse_other_than_strings(batch)  # too slow to do for every batch
            raise
        defer(batch, prediction, with_confidence=bool(self.tagsets))
        pairs = zip(known, batch, strict=False)
        if unknown := set().union(*(put_back(given, each, self.main) for given, each in pairs)):
            listed = ", ".join(f"{column} {quoted(tag)}" for column, tag in sorted(unknown)[:10])
            log.warning("These tags are kept, though the model does not know them: %s.", listed)
        if top_k:
            ranked = cut(prediction.alternatives(top_k), map(len, batch))
            for sentence, options in zip(batch, ranked, strict=True):
                sentence.alternatives = options
        self._backlog.add(prediction, batch)
        return batch

    def _load_lemmatizer(self) -> Lemmatizer:
        from postagger.model.lemmas import unpack_lemmas
        from postagger.tagging.lemmas.lemmatizer import Lemmatizer

        tables, usage = unpack_lemmas(self.model.members), self._segmenter.tokenizer.usage
        return Lemmatizer(tables, self.model.manifest.tags, usage)

    @cached_property
    def _segmenter(self) -> Segmenter:
        from postagger.model.segmenter import unpack_segmenter

        with self.model.reading():
            segmenter = unpack_segmenter(self.model.members)
        return segmenter.with_terms(self._entries) if self._entries else segmenter


def load(
    model: PathLike = DEFAULT_MODEL,
    columns: Sequence[str] | None = None,
    lexicon: LexiconSource | None = None,
) -> Tagger:
    """Open a `.tagger` file, or a bundled model. Columns that are not asked for cost nothing."""
    opened = open_model(model)
    entries = None if lexicon is None else read_lexicon(lexicon, opened.manifest)
    return Tagger(opened, columns, entries)


def as_tagger(model: PathLike | Tagger) -> Tagger:
    return model if isinstance(model, Tagger) else load(model)


def as_model(model: PathLike | Tagger) -> ModelFile:
    """Unlike `as_tagger`, this loads no scorer, and so none of the libraries that one needs."""
    return model.model if isinstance(model, Tagger) else open_model(model)
