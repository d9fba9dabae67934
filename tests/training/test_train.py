import json

import pytest

import postagger
from postagger import PostaggerError, UsageError
from support import SAMPLE, TINY, accuracy, conllu, flags, run, train


def test_the_last_dev_score_is_that_of_the_saved_file(tmp_path):
    run("corpus", "split", SAMPLE, "-o", tmp_path / "split", "--dev", 0.3)
    model, quick = tmp_path / "модель 1.tagger", flags(TINY | {"epochs": 3})
    done = run("train", tmp_path / "split", "-o", model, "--columns", "upos,feats", *quick)
    scores = json.loads(
        run("evaluate", tmp_path / "split/dev.conllu", "-m", model, "--json").stdout
    )
    upos, feats = (scores["columns"][column]["accuracy"] for column in ("upos", "feats"))
    assert done.stderr.splitlines()[-1] == f"Dev accuracy: upos {upos:.2%}, feats {feats:.2%}"
    assert done.stdout == "" and "\x1b" not in done.stderr
    assert done.stderr.count("gradient norm") == 3
    assert "Gradient norm" in run("info", model).stdout
    assert {path.name for path in tmp_path.iterdir()} == {"split", model.name}


@pytest.mark.parametrize("kind", ["bilstm", "svm", "knn"])
def test_the_same_seed_gives_the_same_file(kind, model_of, tmp_path):
    train(output=tmp_path / "again.tagger", kind=kind)
    assert (tmp_path / "again.tagger").read_bytes() == model_of(kind).read_bytes()


def test_ten_sentences_train_with_the_defaults(sample):
    tagger = postagger.train(sample[:10], holdout=0, threads=1)
    assert tagger.model.manifest.data.sentences == 10
    assert accuracy(sample[:10], tagger) > 0.95


def test_unlabelled_words_are_context_only(write):
    path = write("c.conllu", conllu(*["a/DET b/_ c/NOUN"] * 10))
    tagger = train(path, epochs=30)
    assert tagger.tagsets == {"upos": ["DET", "NOUN"]}
    assert postagger.evaluate(path, tagger).columns["upos"]["words"] == 20
    with pytest.raises(PostaggerError, match="no xpos tags"):
        train(path, columns=["xpos"])


@pytest.mark.parametrize(
    ("corpus", "options", "error", "message"),
    [
        (conllu("a/DET"), {}, PostaggerError, "only one sentence"),
        (conllu("a/_", "b/_"), {}, PostaggerError, "no tags"),
        (None, {"hiden_size": 3}, UsageError, "Did you mean hidden_size"),
        (None, {"dropout": 1.5}, UsageError, "dropout"),
        (None, {"kind": "forest"}, UsageError, "Unknown kind"),
        (None, {"device": "cuda:63"}, PostaggerError, "not available"),
        (None, {"teacher": "en"}, UsageError, "give --unlabelled or --least-text"),
        (None, {"from_model": "en"}, UsageError, "hidden_size"),
        (None, {"optimizer": "sgd", "learning_rate": 1e9, "clip": 0}, PostaggerError, "diverged"),
    ],
)
def test_refusals(corpus, options, error, message, write):
    with pytest.raises(error, match=message):
        train(write("c.conllu", corpus) if corpus else SAMPLE, **options)


def test_the_output_is_checked_before_the_corpus_is_read(write, tmp_path):
    with pytest.raises(PostaggerError, match="is not a model"):
        train("no corpus", write("notes.txt", "mine"))
    with pytest.raises(PostaggerError, match="Cannot write"):
        train("no corpus", tmp_path / "no folder" / "m.tagger")
