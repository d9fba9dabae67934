import json
import os
import signal
import subprocess
import tracemalloc

import pytest
from conftest import COMMAND, ROOT, SAMPLE, TINY, conllu, flags, run

import postagger
from postagger import PostaggerError, Sentence, UsageError
from postagger.settings import resolve_settings


def train(corpus=SAMPLE, output=None, **options):
    return postagger.train(corpus, output, threads=1, **TINY | options)


def accuracy(sentences, tagger, column="upos"):
    return postagger.evaluate(sentences, tagger).columns[column]["accuracy"]


def test_the_last_dev_score_is_that_of_the_saved_file(tmp_path):
    run("corpus", "split", SAMPLE, "-o", tmp_path / "split", "--dev", 0.3)
    model = tmp_path / "модель 1.tagger"
    done = run("train", tmp_path / "split", "-o", model, "--columns", "upos,feats", *flags(TINY))
    scores = json.loads(
        run("evaluate", tmp_path / "split/dev.conllu", "-m", model, "--json").stdout
    )
    upos, feats = (scores["columns"][column]["accuracy"] for column in ("upos", "feats"))
    assert done.stderr.splitlines()[-1] == f"Dev accuracy: upos {upos:.2%}, feats {feats:.2%}"
    assert (
        done.stdout == ""
        and "\x1b" not in done.stderr
        and done.stderr.count("gradient norm") == TINY["epochs"]
    )
    assert "Gradient norm" in run("info", model).stdout
    assert {path.name for path in tmp_path.iterdir()} == {"split", model.name}


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adagrad", "adam", "adamw"])
def test_each_optimiser_learns(optimizer):
    history = train(optimizer=optimizer, learning_rate=0, epochs=4).model.manifest.history
    assert history[-1]["loss"] < history[0]["loss"] - 0.2


def test_each_loop_setting_changes_the_run():
    changes = [
        {},
        {"seed": 2},
        {"batch_size": 300},
        {"dropout": 0.5},
        {"weight_decay": 5},
        {"clip": 0.01},
    ]
    changes += [
        {"augment": 0},
        {"word_dropout": 0},
        *({"decay": d} for d in ("cosine", "exponential", "none")),
    ]
    losses = {train(epochs=1, **change).model.manifest.history[0]["loss"] for change in changes}
    assert len(losses) == len(changes)


def test_early_stopping_keeps_the_best_epoch(sample):
    # The better the network learns the real tags, the worse it does on this dev set.
    dev = [Sentence(each.forms, {"upos": ["NOUN"] * len(each)}) for each in sample]
    manifest = train(dev=dev, columns=["upos"], epochs=30, patience=3).model.manifest
    scores = [epoch["dev"] for epoch in manifest.history]
    assert len(scores) < 30 and scores[-4] == max(scores) > scores[-1] + 0.02
    assert manifest.dev["upos"] == pytest.approx(max(scores), abs=0.01)


@pytest.mark.parametrize("kind", ["bilstm", "svm", "knn"])
def test_the_same_seed_gives_the_same_file(kind, model_of, tmp_path):
    train(output=tmp_path / "again.tagger", kind=kind)
    assert (tmp_path / "again.tagger").read_bytes() == model_of(kind).read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_resumed_run_equals_an_unbroken_one(stop, model_of, tmp_path, sample):
    model, settings = tmp_path / "m.tagger", {"epochs": 25, "patience": 0}
    model.write_bytes(old := model_of("nb").read_bytes())
    command = [*COMMAND, "train", SAMPLE, "-o", model, "--threads=1", *flags(TINY | settings)]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=restore
    ) as process:
        next(line for line in process.stderr if line.startswith("epoch 2/"))
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode and model.read_bytes() == old

    with pytest.raises(PostaggerError, match=r"dropout \(was 0.1, now 0.2\)"):
        train(output=model, resume=True, dropout=0.2, **settings)
    with pytest.raises(PostaggerError, match="training data"):
        train(sample[1:], model, resume=True, **settings)
    train(output=model, resume=True, **settings)
    train(output=tmp_path / "unbroken.tagger", **settings)
    assert model.read_bytes() == (tmp_path / "unbroken.tagger").read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))
    with pytest.raises(PostaggerError, match="no checkpoint"):
        train(output=model, resume=True)


@pytest.mark.parametrize("kind", ["nb", "knn"])
def test_a_thousand_tags_take_little_memory(kind, monkeypatch):
    for module in ("linear", "knn"):
        monkeypatch.setattr(f"postagger.training.{module}.MOST_WEIGHTS", 1_000_000)
    words = [(f"w{n % 1000}" if n % 3 else f"x{n}", f"T{n % 1000}") for n in range(30_000)]
    runs = (zip(*words[at : at + 10], strict=True) for at in range(0, len(words), 10))
    corpus = [Sentence(list(forms), {"xpos": list(tags)}) for forms, tags in runs]
    tracemalloc.start()
    train(corpus, kind=kind, holdout=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(words) * 1000  # one dense [words, tags]


def test_ten_sentences_train_with_the_defaults(sample):
    tagger = postagger.train(sample[:10], holdout=0, threads=1)
    assert tagger.model.manifest.data["sentences"] == 10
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
        (None, {"kind": "hmm"}, UsageError, "Unknown kind"),
        (None, {"device": "cuda:63"}, PostaggerError, "not available"),
        (None, {"teacher": "en"}, UsageError, "go together"),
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


def test_test_files_are_never_opened_for_training(write):
    write("c/test.conllu", "1\tbroken\n")
    assert (
        train(write("c/train.conllu", conllu("a/DET", "b/X")).parent).model.manifest.data["words"]
        == 1
    )


def test_flags_beat_a_kinds_table_which_beats_the_top_of_the_config(write):
    config = write("c.toml", "\ufeffepochs = 3\nlayers = 2\nhidden-size = 9\n[gru]\nlayers = 4\n")
    chosen = resolve_settings("gru", config, {"epochs": 5})
    assert (chosen.epochs, chosen.layers, chosen.hidden_size) == (5, 4, 9)
    assert resolve_settings("lstm", config).layers == 2
    with pytest.raises(PostaggerError, match=r"bad\.toml: .*epochs"):
        resolve_settings("gru", write("bad.toml", "[svm]\nepochs = 'many'"))


def test_fine_tuning_learns_new_words_and_tags_and_keeps_the_old(en, sample):
    lines = [f"We {verb} the zorp today ." for verb in ("saw", "fed", "lost", "found", "hid")]
    corpus = [
        Sentence(line.split(), {"xpos": ["PRP", "VBD", "DT", "BEAST", "NN", "."]}) for line in lines
    ]
    tuned = postagger.train(corpus * 10, from_model="en", threads=1, epochs=20)
    assert tuned.columns == en.columns
    assert next(tuned.tag("They don't like the zorp.")).tags("xpos") == [
        "PRP",
        "VBP",
        "RB",
        "VB",
        "DT",
        "BEAST",
        ".",
    ]
    assert accuracy(sample, tuned) > accuracy(sample, en) - 0.02


@pytest.mark.parametrize("kind", ["bigru", "cnn"])
def test_a_network_is_rebuilt_whole_from_its_file(kind, model_of, sample):
    rebuilt = postagger.train(
        SAMPLE, from_model=model_of(kind), epochs=1, learning_rate=1e-9, threads=1
    )
    assert accuracy(list(postagger.load(model_of(kind)).tag_words(sample)), rebuilt) > 0.99


def test_a_teacher_helps_and_is_paid_for_once(sample, caplog):
    taught = {"teacher": "en", "unlabelled": ROOT / "data" / "sample.txt"}
    with caplog.at_level("INFO"):
        student = train(sample[:25], **taught)
        train(sample[:25], kind="cnn", epochs=1, **taught)
    assert "1 of 1 shards left" in caplog.text and "0 of 1 shards left" in caplog.text
    assert accuracy(sample[25:], student) > accuracy(sample[25:], train(sample[:25])) + 0.15
    other_tags = [Sentence(each.forms, {"xpos": ["q"] * len(each)}) for each in sample]
    with pytest.raises(PostaggerError, match="does not use the corpus's tags"):
        train(other_tags, **taught)


def test_a_transformer_tags_without_torch(model_of):
    timed = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = run(
        "tag", "-m", model_of("transformer"), "-i", "tokens", stdin="the ferry " * 200, env=timed
    )
    assert done.stdout.count("/") == 400 and "torch" not in done.stderr
