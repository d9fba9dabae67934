"""The one Tagger, which serves every kind of model."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial, reduce
from itertools import chain
from operator import iadd
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np

from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import READ_SIZE, PathLike
from postagger.model.file import ModelFile, damaged, open_model
from postagger.sentence import Sentence, batched, cut
from postagger.tagging.lexicon import Entries, Lexicon, LexiconSource, read_lexicon
from postagger.tagging.scorers import load_scorer, probabilities
from postagger.text.documents import join_documents, part_documents
from postagger.text.layouts import Block, check_layout, cut_blocks, split_block
from postagger.text.quotes import penn_forms

if TYPE_CHECKING:
    from postagger.text.segmenter.segmenter import Segmenter

_BATCH_WORDS = 40_000
_BATCH_SCORES = 4_000_000


class Tagger:
    """Tags text with one model. Threads may share it, and it pickles whole.

    Confidence and alternatives are for the first of `columns`.
    """

    def __init__(
        self, model: ModelFile, columns: Sequence[str] | None = None, lexicon: Entries | None = None
    ) -> None:
        self.model, self.kind, self._entries = model, model.manifest.kind, lexicon
        available = model.manifest.tags
        self.columns = list(dict.fromkeys(columns or available))
        for column in self.columns:
            if column not in available:
                raise UsageError(
                    f"The model has no column {column!r}. It has: {', '.join(available)}."
                )
        self.tagsets = {column: available[column] for column in self.columns}
        self._names = {column: np.array(tags, object) for column, tags in self.tagsets.items()}
        self._lock = threading.Lock()  # guards the caches
        with self._loading():
            self._misfits = _misfit_penalties(model) if "feats" in self.columns else None
            scored = self.tagsets | ({} if self._misfits is None else {"upos": available["upos"]})
            self._scorer = load_scorer(model, list(scored))
        self._lexicon = Lexicon(lexicon, scored) if lexicon else None
        self.batch_words = min(_BATCH_WORDS, _BATCH_SCORES // sum(map(len, self.tagsets.values())))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.model, self.columns, self._entries)

    def __repr__(self) -> str:
        return f"Tagger(kind={self.kind!r}, columns={self.columns!r})"

    def with_columns(self, columns: Sequence[str]) -> Tagger:
        """The same model and lexicon, for other columns."""
        return self if list(columns) == self.columns else Tagger(self.model, columns, self._entries)

    def tag(
        self, text: str | TextIO, *, layout: str = "text", top_k: int = 0
    ) -> Iterator[Sentence]:
        """Split and tag raw text: a string, or a file that is open for reading."""
        return self.tag_sentences(self._split_text(text, layout), top_k=top_k)

    def tag_documents(
        self, texts: Iterable[str], *, layout: str = "text", top_k: int = 0
    ) -> Iterator[list[Sentence]]:
        """Tag many texts, faster than one by one. Offsets count from the start of each."""
        for group in batched(texts, 5 * self.batch_words):
            joined, origins = join_documents(group)
            yield from part_documents(self.tag(joined, layout=layout, top_k=top_k), origins)

    def tag_words(
        self, sentences: Iterable[Sequence[str]], *, top_k: int = 0
    ) -> Iterator[Sentence]:
        """Tag sentences that are lists of words already."""
        return self.tag_sentences(map(_as_sentence, sentences), top_k=top_k)

    def tag_sentences(
        self, sentences: Iterable[Sentence], *, top_k: int = 0, confidence: bool = True
    ) -> Iterator[Sentence]:
        """Fill in the tags of sentences, in place of any that they have."""
        for batch in batched(sentences, self.batch_words):
            self._fill(batch, top_k, confidence)
            yield from batch

    def _split_text(self, text: str | TextIO, layout: str) -> Iterator[Sentence]:
        check_layout(layout)
        if not isinstance(text, str) and not hasattr(text, "read"):
            raise TypeError("tag takes a string or an open file. For a list, use tag_documents.")
        pieces = [text] if isinstance(text, str) else iter(partial(text.read, READ_SIZE), "")
        return chain.from_iterable(map(self.split, cut_blocks(pieces, layout, eager=False)))

    def split(self, block: Block, spans: bool = True) -> list[Sentence]:
        """Find the sentences of a block of text. Without `spans`, offsets may be left out."""
        with self._lock:
            return split_block(block, lambda: self._segmenter, spans)

    def scores(self, sentences: Sequence[Sentence]) -> dict[str, np.ndarray]:
        """[words, tags] for each column, before calibration."""
        penn = self.model.manifest.penn_quotes
        lists = [penn_forms(s) for s in sentences] if penn else [s.forms for s in sentences]
        forms: list[str] = reduce(iadd, lists, [])
        if not forms:
            return {c: np.zeros((0, len(tags)), np.float32) for c, tags in self.tagsets.items()}
        lengths = np.fromiter(filter(None, map(len, lists)), np.intp)
        with self._lock:
            scores = self._scorer.scores(forms, lengths)
            if self._lexicon is not None:
                self._lexicon.restrict(forms, scores)
        if self._misfits is not None:
            upos = scores["upos"].argmax(1)
            misfit = np.flatnonzero(self._misfits[upos, scores["feats"].argmax(1)])
            scores["feats"][misfit] += self._misfits[upos[misfit]]
        return {column: scores[column] for column in self.columns}

    def temperature(self, column: str) -> float:
        return self.model.manifest.temperatures.get(column, 1.0)

    def _fill(self, batch: list[Sentence], top_k: int, confidence: bool) -> None:
        lengths = [len(sentence.forms) for sentence in batch]
        for sentence in batch:
            if sentence.columns:
                sentence.columns = {}
        for column, scores in self.scores(batch).items():
            tags = self._names[column].take(scores.argmax(1)).tolist()
            for sentence, part in zip(batch, cut(tags, lengths), strict=True):
                sentence.columns[column] = part
            if column == self.columns[0] and (confidence or top_k):
                self._add_confidence(batch, lengths, scores, top_k)

    def _add_confidence(
        self, batch: list[Sentence], lengths: list[int], scores: np.ndarray, k: int
    ) -> None:
        column = self.columns[0]
        # With tags down and words across, numpy's inner loops are long ones.
        odds = scores.T.copy()
        odds -= odds.max(0)
        odds *= np.float32(1 / self.temperature(column))
        sureness = (1 / reduce(np.add, np.exp(odds, out=odds)).astype(float)).round(6)
        parts = cut(array("d", sureness.tobytes()), lengths)
        for sentence, part in zip(batch, parts, strict=True):
            sentence.confidence = part
        if k > 0:
            ranks = np.argsort(-scores, axis=1, kind="stable")[:, :k]
            chances = np.take_along_axis(probabilities(scores, self.temperature(column)), ranks, 1)
            chances = chances.astype(float).round(6)
            chances[:, 0] = sureness
            allowed = np.isfinite(np.take_along_axis(scores, ranks, 1)).sum(1).tolist()
            rows = zip(self._names[column][ranks].tolist(), chances.tolist(), allowed, strict=True)
            ranked = [list(zip(tags[:count], row, strict=False)) for tags, row, count in rows]
            for sentence, options in zip(batch, cut(ranked, lengths), strict=True):
                sentence.alternatives = options

    @cached_property
    def _segmenter(self) -> Segmenter:
        from postagger.model.segmenter import unpack_segmenter

        with self._loading():
            return unpack_segmenter(self.model)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Members that match their checksums may still not fit together, and fail in any way."""
        try:
            yield
        except (PostaggerError, ImportError, MemoryError):
            raise
        except Exception as error:
            raise damaged(self.model.name) from error


def load(
    model: PathLike = "en",
    columns: Sequence[str] | None = None,
    lexicon: LexiconSource | None = None,
) -> Tagger:
    """Open a `.tagger` file, or `en`. Columns that are not asked for cost nothing."""
    opened = open_model(model)
    entries = None if lexicon is None else read_lexicon(lexicon, opened.manifest.tags)
    return Tagger(opened, columns.split(",") if isinstance(columns, str) else columns, entries)


def as_tagger(model: PathLike | Tagger) -> Tagger:
    return model if isinstance(model, Tagger) else load(model)


def _misfit_penalties(model: ModelFile) -> np.ndarray | None:
    """[UPOS, FEATS]: keeps a noun from getting a verb's features, which validators refuse."""
    if not (allowed := model.manifest.feats_of_upos):
        return None
    penalties = np.full((len(allowed), len(model.manifest.tags["feats"])), -1e4, np.float32)
    for row, numbers in zip(penalties, allowed, strict=True):
        row[numbers or slice(None)] = 0
    return penalties


def _as_sentence(words: Sequence[str]) -> Sentence:
    if isinstance(words, str):
        raise TypeError("tag_words takes lists of words, as in [['A', 'cat']]. For text, use tag.")
    return Sentence(words.forms if isinstance(words, Sentence) else list(words))
