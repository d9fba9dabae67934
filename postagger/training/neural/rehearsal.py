"""Training data for `--from`, by which a model keeps its skill in the columns that a corpus lacks.

The starting model labels those columns itself. Its labels for the corpus alone would protect only
the corpus's words, so it also labels made-up sentences, which bring in the rest of its vocabulary.
"""

import random
from collections.abc import Sequence

import numpy as np

from postagger.model.file import ModelFile
from postagger.sentence import Sentence, count_words, filled_columns
from postagger.tagging.tagger import Tagger
from postagger.training.examples import Example, cut_examples, gold_examples
from postagger.training.job import Job
from postagger.training.neural.guesses import best_guesses

_WEIGHT = 3.0  # of the model's own labels, where a gold label has 1
_MADE_UP_FOR_EACH_WORD = 3
_MOST_MADE_UP = 100_000
# A smaller corpus is repeated up to this size, so that the made-up sentences are varied enough.
_FEWEST_WORDS = 3_000
_SWAPPED_SHARE = 0.4
_FRAGMENT_SHARE = 0.3
# Words are drawn by their count to this power, which gives the rarer ones more turns.
_FLATTENING = 0.8


def rehearsal(job: Job, base: ModelFile) -> list[Example]:
    """The corpus and the made-up sentences, with the model's probabilities where gold is absent."""
    filled = filled_columns(job.train)
    lacking = [column for column in job.tagsets if column not in filled]
    if not lacking:
        return gold_examples(job.train, job.tagsets)
    corpus = job.train * max(1, _FEWEST_WORDS // count_words(job.train))
    sentences = [*corpus, *_made_up(corpus, base, random.Random(job.settings.seed))]
    gold = gold_examples(sentences, job.tagsets)
    tags = np.concatenate([example.tags for example in gold])
    weights = np.concatenate([example.weights for example in gold])
    # Without calibration, so that its scores keep their scale and its temperatures still hold.
    guessed = best_guesses(Tagger(base, lacking).scores, sentences, temperatures={})
    for index, column in enumerate(job.tagsets):
        if own := guessed.get(column):
            tags[:, index], weights[:, index] = own.tags, _WEIGHT * own.weights
    return cut_examples([sentence.forms for sentence in sentences], tags, weights)


def _made_up(corpus: Sequence[Sentence], base: ModelFile, rng: random.Random) -> list[Sentence]:
    """The corpus's sentences, or parts of them, with many words swapped for the model's own."""
    words = list(filter(None, base.words("words")))
    if not words:
        return []
    odds = np.cumsum((base.training_words().times_seen(words) + 0.1) ** _FLATTENING).tolist()
    wanted = min(_MADE_UP_FOR_EACH_WORD * count_words(corpus), _MOST_MADE_UP)
    sentences = []
    while wanted > 0:
        forms = rng.choice(corpus).forms
        if rng.random() < _FRAGMENT_SHARE:
            start = rng.randrange(len(forms))
            forms = forms[start : start + rng.randint(1, 8)]
        others = rng.choices(words, cum_weights=odds, k=len(forms))
        pairs = zip(forms, others, strict=True)
        sentences.append(Sentence([pair[rng.random() < _SWAPPED_SHARE] for pair in pairs]))
        wanted -= len(forms)
    return sentences
