import pycrfsuite
import pytest

import postagger
from postagger import Sentence
from postagger.features.hashing import Templates
from postagger.features.short_vectors import Describer
from postagger.features.spelling import ATTRIBUTES
from postagger.tagging.confidence import probabilities
from postagger.training.baselines.linear import FEATURES, feature_matrix
from postagger.training.examples import gold_examples
from support import train


def tags_of(tagger, text):
    return " ".join(next(tagger.tag_words([text.split()])).tags())


def corpus(*lines):
    pairs = ([word.split("/") for word in line.split()] for line in lines)
    return [Sentence([w for w, _ in each], {"xpos": [t for _, t in each]}) for each in pairs]


def test_an_hmm_looks_two_tags_back_and_guesses_from_suffixes():
    lines = ["a/A b/B x/P", "c/C b/B x/Q"] * 20
    lines += [f"{stem}ing/V" for stem in "bcdfg"] + [f"{stem}ness/N" for stem in "bcdfg"]
    tagger = train(corpus(*lines), kind="hmm", holdout=0, augment=0)
    assert [tags_of(tagger, each) for each in ("a b x", "c b x")] == ["A B P", "C B Q"]
    assert [tags_of(tagger, each) for each in ("wugging", "wugness")] == ["V", "N"]


@pytest.mark.parametrize("kind", ["hmm", "crf"])
def test_unlabelled_words_teach_nothing_and_a_lexicon_is_obeyed(kind, tmp_path):
    lines = ["the/D dog/N barks/V", "the/D dog/_ barks/V", "the/_ cat/N"] * 5
    train(corpus(*lines), path := tmp_path / "m.tagger", kind=kind, holdout=0)
    assert tags_of(postagger.load(path), "the dog barks") == "D N V"
    assert tags_of(postagger.load(path, lexicon={"dog": ["V"]}), "the dog barks") == "D V V"


def test_a_crf_gives_the_marginals_that_crfsuite_does(sample, tmp_path):
    sentences = [each for each in sample[:60] if not any(map(str.isdigit, "".join(each.forms)))]
    options = {"columns": "upos", "holdout": 0, "augment": 0, "cost": 0.05, "iterations": 200}
    tagger = train(sentences, kind="crf", **options)
    examples = gold_examples(sentences, tagger.tagsets)
    rows = iter(
        feature_matrix(examples, Templates(FEATURES, ATTRIBUTES), tagger.tagsets, Describer())[1]
    )
    items = [[list(map(str, next(rows).indices)) for _ in each.forms] for each in sentences]
    trainer = pycrfsuite.Trainer("lbfgs", {"c2": 10, "feature.possible_transitions": True}, False)
    for own, sentence in zip(items, sentences, strict=True):
        trainer.append(own, sentence.tags())
    trainer.train(path := str(tmp_path / "crf"))
    (theirs := pycrfsuite.Tagger()).open(path)
    theirs.set(items[0])
    expected = [
        [theirs.marginal(t, n) for t in tagger.tagsets["upos"]] for n in range(len(items[0]))
    ]
    found = probabilities(tagger.scores(sentences[:1])["upos"], 1)
    assert found.tolist() == [pytest.approx(row, abs=0.02) for row in expected]


def test_a_tag_outside_the_beam_never_beats_those_in_it():
    lines = [
        f"a/A {first}{second}/T{n}" for n, first in enumerate("bcdfghjk") for second in "aeiou"
    ]
    tagger = train(corpus(*lines), kind="hmm", holdout=0, augment=0)
    chances = probabilities(tagger.scores([Sentence(["a", "zy"])])["xpos"], 1)[1]
    assert sorted(chances)[-6] == pytest.approx(chances.max(), rel=0.05)
