"""The one Tagger, which serves every kind of model."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import chain, islice
from numbers import Integral
from operator import iadd
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import numpy as np

from postagger.columns import column_names
from postagger.errors import UsageError, does_not_apply, expected
from postagger.io.inputs import PathLike
from postagger.io.locks import fork_safe_lock
from postagger.model.catalogue import DEFAULT_MODEL
from postagger.model.file import ModelFile, open_model
from postagger.sentence import Sentence, batched, cut, drained
from postagger.tagging import arguments
from postagger.tagging.confidence import best_probabilities, likeliest
from postagger.tagging.decoding import Decoder
from postagger.tagging.lexicon import Entries, Lexicon, LexiconSource, read_lexicon
from postagger.tagging.numbering import tag_numbers
from postagger.tagging.scorers import load_scorer
from postagger.text.documents import join_documents, part_documents
from postagger.text.layouts import Block, check_layout, cut_blocks, split_block
from postagger.text.punctuation import stand_ins, with_stand_ins
from postagger.text.quotes import penn_forms

if TYPE_CHECKING:
    from postagger.tagging.lemmas.lemmatizer import Lemmatizer
    from postagger.text.segmenter.segmenter import Segmenter

# A batch ends at whichever of these it reaches first.
_BATCH_WORDS = 40_000
_BATCH_SCORES = 4_000_000
_BATCH_ALTERNATIVES = 200_000
_CHARACTERS_PER_WORD = 5


class Prediction(NamedTuple):
    """For the words of some sentences, end to end."""

    tags: dict[str, np.ndarray]  # of strings, for each of the tagger's columns
    scores: dict[str, np.ndarray]  # [words, tags] before calibration, for each column that was read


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
        self._lock = fork_safe_lock()  # guards the caches
        with model.reading():
            self._lexicon = Lexicon(lexicon, manifest) if lexicon else None
            self._lemmatizer = self._load_lemmatizer() if "lemma" in self.columns else None
            needed = list(self.tagsets)
            if self._lemmatizer is not None:
                needed += self._lemmatizer.reads
                needed += self._lexicon.lemmas_read if self._lexicon else []
            self.main, self._decoder = needed[0], Decoder(manifest, needed)
            self._names = {c: np.array(manifest.tags[c], object) for c in self._decoder.reads}
            self._scorer = load_scorer(model, self._decoder.reads, self._decoder.consults)
            self._stand_ins = stand_ins(model.training_words().times_seen)
            width = sum(map(len, self._names.values()))
            self.batch_words = min(_BATCH_WORDS, _BATCH_SCORES // width)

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

    def tag_sentences(
        self,
        sentences: Iterable[Sentence],
        *,
        top_k: int = 0,
        confidence: bool = True,
        trusted: Sequence[str] = (),
    ) -> Iterator[Sentence]:
        """Fill in the tags of sentences, in place of any that they have."""
        batches = batched(sentences, self._batch_size(top_k))
        return chain.from_iterable(
            self._filled(batch, top_k, confidence, trusted) for batch in batches
        )

    def _batch_size(self, top_k: int) -> int:
        if not isinstance(top_k, Integral) or top_k < 0:
            raise expected("top_k to be a whole number, 0 or more", top_k)
        if top_k and self.main not in self.columns:
            raise does_not_apply("--top-k", "a lemma has no alternatives")
        listed = min(top_k, len(self._names[self.main]))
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
        with self._lock:
            # Which way a quote faces is told by the spaces around it.
            spans = spans or (self.model.manifest.penn_quotes and block.layout != "tokens")
            return split_block(block, lambda: self._segmenter, spans)

    def predict(self, sentences: Sequence[Sentence], trusted: Sequence[str] = ()) -> Prediction:
        """For one batch, of about `batch_words` at most.

        In the `trusted` columns, lemmas go by the tags that the sentences have, and not by ours.
        """
        penn = self.model.manifest.penn_quotes
        lists = [penn_forms(s) for s in sentences] if penn else [s.forms for s in sentences]
        forms: list[str] = reduce(iadd, lists, [])
        if not forms:
            scores = {c: np.zeros((0, len(own)), np.float32) for c, own in self._names.items()}
            return Prediction(dict.fromkeys(self.columns, np.zeros(0, object)), scores)
        lengths = np.fromiter(filter(None, map(len, lists)), np.intp)
        with self._lock:
            score_of = self._scorer.read(with_stand_ins(forms, self._stand_ins), lengths)
            if self._lexicon is not None:
                score_of = self._lexicon.restricted(forms, score_of)
            best, scores = self._decoder.decide(score_of)
            tags = {column: self._names[column].take(best[column]) for column in self.tagsets}
            if self._lemmatizer is not None:
                typed = reduce(iadd, [s.forms for s in sentences], []) if penn else forms
                for column in best.keys() & trusted:
                    given = tag_numbers(sentences, column, self.model.manifest.tags[column])
                    is_known = (given >= 0) & (given < len(self._names[column]))
                    best[column] = np.where(is_known, given, best[column])
                tags["lemma"] = self._lemmatizer.lemmas(typed, best)
                if self._lexicon is not None:
                    self._lexicon.put_lemmas(forms, best, tags["lemma"])
        return Prediction({column: tags[column] for column in self.columns}, scores)

    def predict_all(self, sentences: Sequence[Sentence]) -> dict[str, list[str]]:
        """The tags of any number of sentences, end to end. The sentences are left as they are."""
        batches = [self.predict(batch).tags for batch in batched(sentences, self.batch_words)]
        return {c: [tag for tags in batches for tag in tags[c].tolist()] for c in self.columns}

    def scores(self, sentences: Sequence[Sentence]) -> dict[str, np.ndarray]:
        """[words, tags] for each column that has tags, before calibration."""
        scores = self.predict(sentences).scores
        return {column: scores[column] for column in self.tagsets}

    def temperature(self, column: str) -> float:
        return self.model.manifest.temperatures.get(column, 1.0)

    def _filled(
        self, batch: list[Sentence], top_k: int, confidence: bool, trusted: Sequence[str]
    ) -> list[Sentence]:
        try:
            prediction = self.predict(batch, trusted)
        except (TypeError, AttributeError):
            arguments.refuse_other_than_strings(batch)  # too slow to do for every batch
            raise
        lengths = [len(sentence.forms) for sentence in batch]
        for sentence in batch:
            if sentence.columns:
                sentence.columns = {}
        for column, tags in prediction.tags.items():
            for sentence, own in zip(batch, cut(tags.tolist(), lengths), strict=True):
                sentence.columns[column] = own
        scores, temperature = prediction.scores[self.main], self.temperature(self.main)
        if self.tagsets and (confidence or top_k):
            sureness = array("d", best_probabilities(scores, temperature).tobytes())
            for sentence, part in zip(batch, cut(sureness, lengths), strict=True):
                sentence.confidence = part
        if top_k:
            ranked = likeliest(scores, temperature, top_k, self._names[self.main].take)
            for sentence, options in zip(batch, cut(ranked, lengths), strict=True):
                sentence.alternatives = options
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
    """Open a `.tagger` file, or `en`. Columns that are not asked for cost nothing."""
    opened = open_model(model)
    entries = None if lexicon is None else read_lexicon(lexicon, opened.manifest)
    return Tagger(opened, columns, entries)


def as_tagger(model: PathLike | Tagger) -> Tagger:
    return model if isinstance(model, Tagger) else load(model)


def as_model(model: PathLike | Tagger) -> ModelFile:
    """Unlike `as_tagger`, this loads no scorer, and so none of the libraries that one needs."""
    return model.model if isinstance(model, Tagger) else open_model(model)
