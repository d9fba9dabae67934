import pytest

import postagger
from postagger.training.neural.loop import Trainer
from postagger.training.teaching import tuning
from support import SAMPLE, TINY, flags, run, train

TEACHER = "[transformer]\nfrozen_layers = 0\nlearning_rate = 0.004\nbatch_size = 150\nepochs = {}\n"


def test_a_teacher_that_does_not_know_the_language_is_left_out(tiny_encoder, write, tmp_path):
    config = write("teacher.toml", TEACHER.format(1))
    taught, plain = tmp_path / "taught.tagger", tmp_path / "plain.tagger"
    options = "--teacher", f"hf:{tiny_encoder}", "--config", config, "--threads", 1
    said = run("train", SAMPLE, "-o", taught, *options, *flags(TINY)).stderr
    assert "may not know this language" in said
    train(SAMPLE, plain)
    assert postagger.load(taught).model.members == postagger.load(plain).model.members


def test_it_goes_on_from_each_stage_and_pays_for_none_twice(
    tiny_encoder, write, tmp_path, monkeypatch, caplog
):
    # No encoder of random weights beats a linear model.
    monkeypatch.setattr(tuning, "_MOST_ERRORS_FOR_EACH_LINEAR", 100)
    options = {"teacher": f"hf:{tiny_encoder}", "config": write("t.toml", TEACHER.format(12))}
    options |= {"output": tmp_path / "m.tagger", "least_text": 4000, "epochs": 5}
    epochs, train_epoch = [], Trainer._train_epoch

    def interrupted(trainer, advance):
        epochs.append(trainer.epochs)
        if len(epochs) in (3, 16):
            raise KeyboardInterrupt
        return train_epoch(trainer, advance)

    monkeypatch.setattr(Trainer, "_train_epoch", interrupted)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train(**options)
    with caplog.at_level("INFO"):
        model = train(**options).model
    assert epochs == [12] * 13 + [5] * 6
    assert "0 of 1 shards" in caplog.text
    assert caplog.messages[-2].startswith("The teacher's dev accuracy: upos")
    assert caplog.messages[-1].startswith("Dev accuracy: upos")
    assert model.manifest.settings["embeddings"] == f"hf:{tiny_encoder.name}"
    assert model.manifest.data.model_labelled_words > 3000 and model.manifest.dev["upos"] > 0.7
