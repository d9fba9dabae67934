import pickle
import tracemalloc

import pytest

import postagger
from postagger import Sentence
from postagger.kinds import KINDS
from postagger.model.segmenter import pack_segmenter
from postagger.text.segmenter.segmenter import Segmenter
from support import tiny, train


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_learns_and_does_not_depend_on_its_batch(kind, model_of, sample):
    tagger = postagger.load(model_of(kind))
    assert (tagger.kind, tagger.columns) == (kind, ["upos", "xpos"])
    assert postagger.evaluate(sample, tagger).columns["upos"]["accuracy"] > 0.75

    words = [each.forms for each in sample] + [[], ["<pad>", "<s>", "", "é" * 500]]
    together = [list(each) for each in tagger.tag_words(words, top_k=2)]
    fresh = pickle.loads(pickle.dumps(tagger))
    for index in range(len(words) - 1, 0, -6):
        assert list(next(fresh.tag_words([words[index]], top_k=2))) == together[index]
    assert [s.forms for s in tagger.tag("It rains. We stay.")] == [
        ["It", "rains", "."],
        ["We", "stay", "."],
    ]


@pytest.mark.parametrize("kind", [*(k for k, row in KINDS.items() if not row.is_neural), "bilstm"])
@pytest.mark.parametrize("tags", [["NOUN", "VERB"], ["X", "X"]])
def test_one_or_two_tags_are_enough(kind, tags):
    corpus = [
        postagger.Sentence([a, b], {"upos": tags}) for a in ("dogs", "cats") for b in ("run", "eat")
    ]
    tagger = train(corpus * 5, kind=kind, holdout=0, **{"epochs": 30} if tiny(kind) else {})
    assert next(tagger.tag_words([["cats", "run"]])).tags() == tags


@pytest.mark.parametrize("kind", ["nb", "knn", "hmm"])
def test_a_thousand_tags_take_little_memory(kind, monkeypatch):
    monkeypatch.setattr("postagger.training.baselines.linear.MOST_WEIGHTS", 1_000_000)
    words = [(f"w{n % 1000}" if n % 3 else f"x{n}", f"T{n % 1000}") for n in range(30_000)]
    runs = (zip(*words[at : at + 10], strict=True) for at in range(0, len(words), 10))
    corpus = [Sentence(list(forms), {"xpos": list(tags)}) for forms, tags in runs]
    # To learn a segmenter is slow under tracing, and has nothing to do with tags.
    plain = pack_segmenter(Segmenter())
    monkeypatch.setattr("postagger.training.train.segmenter_members", lambda *_: plain)
    tracemalloc.start()
    train(corpus, kind=kind, holdout=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(words) * 1000  # one dense [words, tags]
