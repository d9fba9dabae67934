"""Sentences for a teacher to label where there is little text: the corpus's, with other words.

A word that is swapped gives way to a word of the language that ends as it does, or to another word
of the corpus that had the same tags. The teacher then tells the student what it knows of both.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from postagger.errors import missing_extra
from postagger.forms import fold_case
from postagger.training.examples import Example

# Words that make up more of the corpus than this hold its sentences together, and stay.
_MOST_SHARE_OF_SWAPPED = 1 / 1000
_SWAPPED_SHARES = 0.3, 0.8
_LISTED_SHARE = 0.7
_ENDINGS, _SHORTEST_STEM = (2, 3), 2
# A word list is taken for the language's if it has this share of the corpus's commonest words.
_WORDS_COMPARED, _LEAST_OVERLAP = 300, 0.5


class MadeUp(NamedTuple):
    sentences: list[list[str]]
    # The words that came from a public list, and not from the corpus.
    listed: Counter[str]


def make_up(corpus: Sequence[Example], wanted: int, seed: int) -> MadeUp:
    """About `wanted` words."""
    if wanted <= 0:
        return MadeUp([], Counter())
    counts = Counter(fold_case(form) for each in corpus for form in each.forms)
    commonest = max(2.0, _MOST_SHARE_OF_SWAPPED * counts.total())

    def may_go(form: str) -> bool:
        return form[:1].isalpha() and counts[fold_case(form)] <= commonest

    by_tags, by_ending = defaultdict(list), defaultdict(list)
    for example in corpus:
        for form, tags in zip(example.forms, example.tags, strict=True):
            if may_go(form):
                by_tags[tags.tobytes()].append(form)
    for word in filter(may_go, _listed_words(counts)):
        for length in _ENDINGS:
            if len(word) >= length + _SHORTEST_STEM:
                by_ending[word[-length:]].append(word)

    rng, made = random.Random(seed), MadeUp([], Counter())

    def swapped(form: str, tags: bytes) -> str:
        alike = by_ending.get(fold_case(form)[-rng.choice(_ENDINGS) :])
        if not alike or not form.isalpha() or rng.random() > _LISTED_SHARE:
            return rng.choice(by_tags[tags])
        word = alike[int(len(alike) * rng.random() ** 2)]  # the commoner ones come first
        word = word.capitalize() if form[0].isupper() else word
        made.listed[word] += 1
        return word

    while wanted > 0:
        example, share = rng.choice(corpus), rng.uniform(*_SWAPPED_SHARES)
        words = zip(example.forms, example.tags, strict=True)
        made.sentences.append(
            [swapped(f, t.tobytes()) if may_go(f) and rng.random() < share else f for f, t in words]
        )
        wanted -= len(example.forms)
    return made


def _listed_words(counts: Counter[str]) -> list[str]:
    """The common words of the corpus's language, or none if wordfreq has no list for it."""
    try:
        import wordfreq
    except ImportError:
        raise missing_extra("transformer", "Making up text") from None

    own = {word for word, _ in counts.most_common(_WORDS_COMPARED) if word.isalpha()}
    paths = sorted(wordfreq.available_languages("small").values())
    lists = ([word for band in wordfreq.read_cBpack(path) for word in band] for path in paths)
    # Each list has other languages' words too, but far down.
    best = max(lists, key=lambda words: len(own.intersection(words[: 10 * _WORDS_COMPARED])))
    fits = len(own.intersection(best[: 10 * _WORDS_COMPARED])) > _LEAST_OVERLAP * len(own)
    return list(filter(str.isalpha, best)) if fits else []
