"""Scoring predicted tags against gold ones, word for word."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from postagger.batching import cut
from postagger.columns import BLANK, COLUMNS, TAG_COLUMNS
from postagger.corpus.statistics import count_tags
from postagger.errors import PostaggerError, naming_missing_packages
from postagger.io.notices import log
from postagger.sentence import Sentence, filled_columns, flat_labels

_CONFUSIONS_LISTED = 10


def match_columns(
    gold: Sequence[Sentence],
    tagsets: Mapping[str, Collection[str]],
    owner: str,
    columns: Collection[str],
) -> dict[str, str]:
    """For each predicted column that can be scored, the gold column with the same tag set.

    Those of `columns` that have no tag set are scored against the gold column of their name.
    """
    counts = {column: count_tags(gold, column) for column in filled_columns(gold, TAG_COLUMNS)}
    by_name = {c: c for c in filled_columns(gold, [c for c in columns if c not in tagsets])}
    if by_name and not (counts and tagsets):
        return by_name
    if not tagsets:
        raise PostaggerError(f"Nothing can be scored: {owner} and the corpus share no column.")
    if not counts:
        raise PostaggerError(
            "The corpus has no tags to score against: its tag columns hold only _."
        )

    def overlap(column: str, gold_column: str) -> float:
        if COLUMNS[column].bundled != COLUMNS[gold_column].bundled:
            return 0
        seen, shared = counts[gold_column], counts[gold_column].keys() & set(tagsets[column])
        return max(
            sum(map(seen.__getitem__, shared)) / sum(seen.values()),
            len(shared) / len(tagsets[column]),
        )

    matched = {}
    for column in tagsets:
        own = column if column in counts and overlap(column, column) > 0.5 else None
        best = own or max(counts, key=lambda gold_column: overlap(column, gold_column))
        if overlap(column, best) > 0.5:
            matched[column] = best
    if not matched:
        listed = [
            f"  {who} {column}: {' '.join(list(tags)[:25])}{' …' * (len(tags) > 25)}"
            for who, sets in (("corpus", counts), (owner, tagsets))
            for column, tags in sets.items()
        ]
        raise PostaggerError(
            "\n".join(
                [f"The corpus and {owner} use different tags.", *listed, "--tag-map can map them."]
            )
        )
    for column in (counts.keys() & tagsets.keys()) - {*matched, *matched.values()}:
        log.warning("%s is not scored: the corpus and %s use different tags.", column, owner)
    return matched | by_name


def gold_labels(sentences: Sequence[Sentence], column: str) -> np.ndarray:
    """Every word's label, or None where it has none."""
    return np.fromiter(flat_labels(sentences, column), object)


def is_labelled(labels: np.ndarray) -> np.ndarray:
    return np.asarray(labels != np.array(None))


def flat_tags(sentences: Sequence[Sentence], column: str) -> np.ndarray:
    return np.array(list(chain.from_iterable(s.tags_or_blanks(column) for s in sentences)), object)


def share(hits: np.ndarray) -> float | None:
    return float(hits.mean()) if len(hits) else None


def f_score(right: float, predicted: float, gold: float) -> dict[str, float]:
    return {
        "precision": right / predicted if predicted else 0.0,
        "recall": right / gold if gold else 0.0,
        "f1": 2 * right / (predicted + gold) if right else 0.0,
    }


@dataclass
class Outcome:
    """One column's gold and predicted tags, with an item for every word of the sentences."""

    column: str
    sentences: Sequence[Sentence]
    gold: np.ndarray  # None for a word with no label
    predicted: np.ndarray
    confidence: np.ndarray | None = None
    # How often training saw each word, and whether with several tags. None if that is unknown.
    frequency: np.ndarray | None = None
    ambiguous: np.ndarray | None = None

    @classmethod
    def joined(cls, parts: Sequence[Outcome]) -> Outcome:
        """The folds of a cross-validation as one test set."""
        names = ("gold", "predicted", "confidence", "frequency", "ambiguous")
        known = [name for name in names if getattr(parts[0], name) is not None]
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in known}
        return cls(parts[0].column, [each for part in parts for each in part.sentences], **arrays)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([len(sentence) for sentence in self.sentences])

    @cached_property
    def labelled(self) -> np.ndarray:
        return is_labelled(self.gold)

    @cached_property
    def right(self) -> np.ndarray:
        return np.asarray(self.gold == self.predicted) & self.labelled

    def by_sentence(self, values: np.ndarray) -> np.ndarray:
        owners = np.arange(len(self.lengths)).repeat(self.lengths)
        return np.bincount(owners, values, len(self.lengths))

    def accuracy(self, among: np.ndarray | bool = True) -> float | None:
        return share(self.right[self.labelled & among])

    @cached_property
    def pairs(self) -> Counter[tuple[str, str]]:
        """How often each gold tag got each predicted one."""
        right = Counter(self.gold[self.right].tolist())
        return Counter({(tag, tag): count for tag, count in right.items()}) + self.mistaken

    @cached_property
    def mistaken(self) -> Counter[tuple[str, str]]:
        """Those of the pairs that differ."""
        wrong = self.labelled & ~self.right
        return Counter(zip(self.gold[wrong].tolist(), self.predicted[wrong].tolist(), strict=True))

    def per_tag(self) -> dict[str, dict[str, float]]:
        if COLUMNS[self.column].derived:
            return {}
        gold, predicted = Counter[str](), Counter[str]()
        for (wanted, got), count in self.pairs.items():
            gold[wanted] += count
            predicted[got] += count
        return {
            tag: {**f_score(self.pairs[tag, tag], predicted[tag], gold[tag]), "support": gold[tag]}
            for tag in dict.fromkeys([*(tag for tag, _ in gold.most_common()), *predicted])
        }

    def summary(self) -> dict[str, Any]:
        right, labelled = self.by_sentence(self.right), self.by_sentence(self.labelled)
        tags = self.per_tag()
        scores: dict[str, Any] = {
            "accuracy": self.accuracy(),
            "words": int(self.labelled.sum()),
            "sentence_accuracy": share((right == labelled)[labelled > 0]),
            "macro_f1": float(np.mean([each["f1"] for each in tags.values()])) if tags else None,
        }
        unseen = None if self.frequency is None else self.frequency == 0
        for name, among in (("unseen", unseen), ("ambiguous", self.ambiguous)):
            scores[f"{name}_accuracy"] = None if among is None else self.accuracy(among)
            scores[f"{name}_words"] = None if among is None else int((among & self.labelled).sum())
        if self.confidence is not None:
            scores |= calibration(self.confidence[self.labelled], self.right[self.labelled])
        if COLUMNS[self.column].marks_spans:
            scores |= self._spans()
        listed = self.mistaken.most_common(_CONFUSIONS_LISTED)
        confusions = [{"gold": g, "predicted": p, "count": count} for (g, p), count in listed]
        return scores | {"tags": tags, "confusions": confusions}

    def _spans(self) -> dict[str, float]:
        try:
            with naming_missing_packages():
                from seqeval.metrics.sequence_labeling import precision_recall_fscore_support
        except PostaggerError as error:
            log.warning("Spans are not scored. %s", error)
            return {}

        gold, predicted = (
            cut(
                np.where(self.labelled & (tags != BLANK), tags, "O").tolist(), self.lengths.tolist()
            )
            for tags in (self.gold, self.predicted)
        )
        found = precision_recall_fscore_support(gold, predicted, average="micro", zero_division=0)
        return dict(
            zip(("span_precision", "span_recall", "span_f1"), map(float, found), strict=False)
        )


def calibration(confidence: np.ndarray, right: np.ndarray) -> dict[str, float | None]:
    """Expected calibration error over 15 equal bins, and how well doubt finds the errors."""
    bins = np.minimum(confidence * 15, 14).astype(int)
    count = -(-len(right) // 20)
    lowest = np.flatnonzero(confidence <= np.partition(confidence, count - 1)[count - 1])
    doubted = lowest[confidence[lowest].argsort(kind="stable")[:count]]
    errors = int((~right).sum())
    return {
        "calibration_error": float(
            np.abs(np.bincount(bins, confidence - right)).sum() / len(right)
        ),
        "errors_in_least_confident_5_percent": int((~right[doubted]).sum()) / errors
        if errors
        else None,
    }
