import re
from collections import Counter

import pytest

from postagger import Sentence
from support import train


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adagrad", "adam", "adamw"])
def test_each_optimiser_learns(optimizer):
    history = train(optimizer=optimizer, learning_rate=0, epochs=4).model.manifest.history
    assert history[-1].loss < history[0].loss - 0.2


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
    losses = {train(epochs=1, **change).model.manifest.history[0].loss for change in changes}
    assert len(losses) == len(changes)


def test_an_epochs_line_names_each_column_with_its_dev_accuracy(sample, caplog):
    caplog.set_level("INFO", "postagger")
    manifest = train(dev=sample, columns=["upos", "xpos"], epochs=2).model.manifest
    shown = dict(re.findall(r"dev (\w+) ([\d.]+)%", caplog.text.partition("epoch 2/2")[2]))
    assert {c: float(s) / 100 for c, s in shown.items()} == pytest.approx(manifest.dev, abs=0.03)


@pytest.mark.parametrize(("first", "is_kept"), [(905, False), (950, True)])
def test_an_earlier_epoch_is_kept_only_if_it_is_clearly_better(
    first, is_kept, sample, monkeypatch, caplog
):
    caplog.set_level("INFO", "postagger")
    scores = ((Counter(upos=right), Counter(upos=1000)) for right in (first, 900))
    monkeypatch.setattr("postagger.training.neural.loop.Trainer._score", lambda *_: next(scores))
    train(dev=sample[:20], columns=["upos"], epochs=2)
    assert ("Keeping epoch 1" in caplog.text) == is_kept


def test_early_stopping_keeps_the_best_epoch(sample):
    # The better the network learns the real tags, the worse it does on this dev set.
    dev = [Sentence(each.forms, {"upos": ["NOUN"] * len(each)}) for each in sample]
    manifest = train(dev=dev, columns=["upos"], epochs=30, patience=3).model.manifest
    scores = [epoch.dev for epoch in manifest.history]
    assert len(scores) < 30 and scores[-4] == max(scores) > scores[-1] + 0.02
    assert manifest.dev["upos"] == pytest.approx(max(scores), abs=0.01)
