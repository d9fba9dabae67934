"""From a batch of sentences to its tags, each column of which is worked out when it is read."""

from array import array
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from postagger.features.batch import Batch
from postagger.io.locks import fork_safe_lock
from postagger.model.file import ModelFile
from postagger.sentence import Sentence
from postagger.tagging.confidence import Alternatives, best_probabilities, likeliest
from postagger.tagging.decoding import Decoder
from postagger.tagging.known import Given, known_numbers, with_known_tags
from postagger.tagging.lexicon import Lexicon
from postagger.tagging.numbering import tag_numbers
from postagger.tagging.scorers import Reading, ScoreOf, load_scorer
from postagger.text.punctuation import stand_ins, with_stand_ins
from postagger.text.quotes import penn_forms

if TYPE_CHECKING:
    from postagger.tagging.lemmas.lemmatizer import Lemmatizer


class Predictor:
    """The parts of a model that give some of its columns. `main` is the first that has tags."""

    def __init__(
        self,
        model: ModelFile,
        columns: list[str],
        lexicon: Lexicon | None,
        lemmatizer: Lemmatizer | None,
    ) -> None:
        self.manifest, self.columns = model.manifest, columns
        self.lexicon, self.lemmatizer = lexicon, lemmatizer
        self.lock = fork_safe_lock()  # guards the caches, and the predictions that draw on them
        # The columns whose tags choose a word's lemma.
        self.lemmas_read: list[str] = []
        if lemmatizer is not None:
            self.lemmas_read = [*lemmatizer.reads, *(lexicon.lemmas_read if lexicon else ())]
        needed = [*(c for c in columns if c in self.manifest.tags), *self.lemmas_read]
        self.main, self.decoder = needed[0], Decoder(self.manifest, needed)
        self.names = {c: np.array(self.manifest.tags[c], object) for c in self.decoder.reads}
        self._scorer = load_scorer(model, self.decoder.reads, self.decoder.consults)
        self._stand_ins = stand_ins(model.training_words().times_seen)

    def temperature(self, column: str) -> float:
        return self.manifest.temperatures.get(column, 1.0)

    def read(self, batch: Batch) -> Reading:
        """The caller holds the lock."""
        if not batch.forms:
            tags = self.manifest.tags
            return Reading(lambda c, _: np.zeros((0, len(tags[c])), np.float32), batch.numbers)
        forms = with_stand_ins(batch.forms, self._stand_ins)
        reading = self._scorer.read(Batch(forms, batch.numbers, batch.lengths))
        return self.lexicon.restricted(batch.forms, reading) if self.lexicon else reading


class Prediction:
    """What a model says of the words of some sentences, end to end."""

    def __init__(
        self,
        predictor: Predictor,
        sentences: Sequence[Sentence],
        scored: Collection[str],
        trusted: Collection[str] = (),
        known: Sequence[Given] = (),
    ) -> None:
        """Scores are kept for the `scored` columns.

        In the `trusted` ones, lemmas go by the tags that the sentences have, and not by ours.
        `known` has, for each sentence, any tags that are to stand.
        """
        self.columns, self._predictor, self._scored = predictor.columns, predictor, scored
        self._typed = self._batch = Batch.of([each.forms for each in sentences])
        if predictor.manifest.penn_quotes:
            self._batch = Batch.of(list(map(penn_forms, sentences)))
        self._given = {
            column: tag_numbers(sentences, column, predictor.manifest.tags[column])
            for column in trusted
            if column in predictor.lemmas_read
        }
        self._best: dict[str, np.ndarray] = {}  # [cases]
        self._scores: dict[str, np.ndarray] = {}  # [cases, tags]
        self._tags: dict[str, list[str]] = {}  # for each word
        self._all_tags: list[tuple[str, list[str]]] = []
        self._confidence: array[float] | None = None
        with predictor.lock:
            reading = predictor.read(self._batch)
            if (
                numbers := known_numbers(sentences, known, predictor.manifest)
            ) and self._batch.forms:
                reading = with_known_tags(reading, numbers, predictor.manifest)
            self._case_of_word = reading.case_of_word
            self._score_of: ScoreOf | None = reading.score_of
            for column in [predictor.main] if reading.lasts else predictor.decoder.reads:
                self._decide(column)

    def tags(self, column: str) -> list[str]:
        if column not in self._tags:
            with self._predictor.lock:
                if column == "lemma":
                    found = self._lemmas()
                else:
                    found = self._predictor.names[column].take(self._numbers(column))
                self._tags[column] = found.tolist()
        return self._tags[column]

    def all_tags(self) -> list[tuple[str, list[str]]]:
        if not self._all_tags:
            self._all_tags = [(column, self.tags(column)) for column in self.columns]
        return self._all_tags

    def scores(self, column: str) -> np.ndarray:
        """[words, tags], before calibration."""
        with self._predictor.lock:
            self._decide(column)
            return self._by_word(self._scores[column])

    def confidence(self) -> array[float]:
        """The probability of each word's tag in the main column."""
        with self._predictor.lock:
            if self._confidence is None:
                self._confidence = array("d", self._sureness(self._predictor.main).tobytes())
            return self._confidence

    def confidence_in(self, column: str) -> np.ndarray:
        with self._predictor.lock:
            return self._sureness(column)

    def alternatives(self, count: int) -> list[Alternatives]:
        main = self._predictor.main
        temperature, names = self._predictor.temperature(main), self._predictor.names[main]
        return likeliest(self.scores(main), temperature, count, names.take)

    def forget_scores(self) -> None:
        """They are most of its size. Tags and confidence can still be read afterwards."""
        self.confidence()
        self._scores = {}

    def _sureness(self, column: str) -> np.ndarray:
        self._decide(column)
        temperature = self._predictor.temperature(column)
        return self._by_word(best_probabilities(self._scores[column], temperature))

    def _by_word(self, of_cases: np.ndarray) -> np.ndarray:
        return of_cases if self._case_of_word is None else of_cases.take(self._case_of_word, axis=0)

    def _decide(self, column: str) -> None:
        if column in self._best:
            return
        decoder = self._predictor.decoder
        for leader in decoder.leaders(column):
            self._decide(leader)
        assert self._score_of is not None
        best, scores = decoder.decide(column, self._score_of, self._best)
        if column in self._scored:
            self._scores[column] = scores
        self._best[column] = best
        if len(self._best) == len(decoder.reads):
            self._score_of = None  # and with it, all that the scorer held of the batch

    def _numbers(self, column: str) -> np.ndarray:
        self._decide(column)
        return self._by_word(self._best[column])

    def _lemmas(self) -> np.ndarray:
        predictor = self._predictor
        if predictor.lemmatizer is None or not self._batch.forms:
            return np.zeros(0, object)
        tags = {column: self._numbers(column) for column in predictor.lemmas_read}
        for column, given in self._given.items():
            is_known = (given >= 0) & (given < len(predictor.names[column]))
            tags[column] = np.where(is_known, given, tags[column])
        lemmas = predictor.lemmatizer.lemmas(self._typed, tags)
        if predictor.lexicon is not None:
            predictor.lexicon.put_lemmas(self._batch, tags, lemmas)
        return lemmas
