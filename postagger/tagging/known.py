"""Tags that are known before tagging, and what they allow in the other columns."""

from collections.abc import Collection, Mapping, MutableSequence, Sequence
from typing import cast

import numpy as np

from postagger.columns import BLANK, COLUMNS
from postagger.model.schema import Manifest
from postagger.sentence import Sentence
from postagger.tagging.scorers import Reading

type Allowed = dict[str, np.ndarray]
type Given = Mapping[str, Sequence[str | None]]


def given_tags(sentence: Sentence, columns: Collection[str]) -> Given:
    """Its labels. FEATS that are blank throughout a sentence are still to be filled."""
    filled = (c for c, tags in sentence.columns.items() if tags.count(BLANK) < len(tags))
    return {column: sentence.labels(column) for column in filled if column in columns}


def known_numbers(
    sentences: Sequence[Sentence], known: Sequence[Given], manifest: Manifest
) -> dict[str, np.ndarray]:
    """For each column that has any, every word's tag as a number, or -1."""
    found = {}
    for column, tags in manifest.tags.items():
        if any(column in each for each in known):
            number_of: dict[str | None, int] = {tag: n for n, tag in enumerate(tags)}
            pairs = zip(sentences, known, strict=True)
            labels = (tag for s, own in pairs for tag in own.get(column) or [None] * len(s))
            found[column] = np.array([number_of.get(label, -1) for label in labels])
    return found


def put_back(given: Given, tagged: Sentence, main: str) -> set[tuple[str, str]]:
    """Lemmas go back, and tags that the model does not know. Returns those, with their columns."""
    unknown = set()
    for column in given.keys() & tagged.columns.keys():
        tags = tagged.columns[column]
        for at, label in enumerate(given[column]):
            if label is not None and label != tags[at]:
                tags[at] = label
                if column == main and tagged.confidence is not None:
                    cast(MutableSequence[float], tagged.confidence)[at] = 1.0
                if not (COLUMNS[column].derived or COLUMNS[column].bundled):
                    unknown.add((column, label))
    return unknown


def narrow_leaders(allowed: Allowed, binding: Collection[str], manifest: Manifest) -> bool:
    """A tag also binds the columns that are decided before its own: `VBZ` rules out `NOUN`.

    Returns whether training saw any combination of what the `binding` columns allow.
    """
    can_agree = True
    for column, agreement in reversed(manifest.agreement.items()):
        if column not in binding:
            continue
        columns = [*agreement.leaders, column]
        seen = dict(zip(columns, np.transpose(agreement.combinations), strict=True))
        if not (possible := np.all([allowed[c][seen[c]] for c in columns], axis=0)).any():
            can_agree = False
            continue
        for leader in agreement.leaders:
            allowed[leader] = np.isin(range(len(allowed[leader])), seen[leader][possible])
    return can_agree


def with_known_tags(
    reading: Reading, known: Mapping[str, np.ndarray], manifest: Manifest
) -> Reading:
    """`known` has a tag's number for each word, or -1. They overrule a lexicon."""
    numbers = np.column_stack(list(known.values()))
    choices, choice_of_word = np.unique(numbers, axis=0, return_inverse=True)

    def allowed_by(choice: Sequence[int]) -> Allowed:
        tags = manifest.tags
        own = {c: n for c, n in zip(known, choice, strict=True) if n >= 0}
        allowed = {c: (np.arange(len(tags[c])) == own.get(c)) | (c not in own) for c in tags}
        narrow_leaders(allowed, own, manifest)
        return allowed

    allowances = list(map(allowed_by, choices.tolist()))
    every_word = np.arange(len(numbers))
    case_of_word = every_word if reading.case_of_word is None else reading.case_of_word

    def score_of(column: str, some: np.ndarray | None) -> np.ndarray:
        words = every_word if some is None else some
        allowed = np.array([each[column] for each in allowances])[choice_of_word[words]]
        if some is None:
            scores = reading.score_of(column, None)[case_of_word]
        else:
            scores = reading.score_of(column, case_of_word[some])
        scores[~allowed] = -np.inf
        overruled = ~np.isfinite(scores).any(1)
        scores[overruled] = np.where(allowed[overruled], 0, -np.inf)
        return scores

    return Reading(score_of, reading.form_of_case[case_of_word], lasts=reading.lasts)
