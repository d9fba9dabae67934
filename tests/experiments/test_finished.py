import logging
import shutil
from contextlib import suppress

import pytest

import postagger
from postagger.io.notices import log

OPTIONS = {"kinds": "most-frequent,nb,hmm", "threads": 1}


@pytest.fixture
def interrupted(sample, tmp_path, monkeypatch, caplog):
    """Ctrl-C comes once two of the three models are trained."""

    def interrupt(record):
        if record.getMessage().startswith("[2/3]"):
            raise KeyboardInterrupt
        return True

    monkeypatch.setenv("POSTAGGER_CACHE", str(tmp_path / "cache"))
    caplog.set_level(logging.INFO, log.name)
    log.addFilter(interrupt)
    with suppress(KeyboardInterrupt):
        postagger.compare(sample, keep=tmp_path / "kept", **OPTIONS)
    log.removeFilter(interrupt)
    caplog.clear()
    return tmp_path


def accuracies(result):
    return {model["name"]: model["accuracy"] for model in result.models}


def test_a_resumed_run_trains_only_the_rest_and_leaves_nothing(interrupted, sample, caplog):
    resumed = postagger.compare(sample, keep=interrupted / "kept", resume=True, **OPTIONS)
    assert caplog.text.count("trained in") == 1 and len(list(interrupted.glob("kept/*"))) == 3
    assert not list(interrupted.glob("cache/compare/*"))
    assert accuracies(resumed) == accuracies(postagger.compare(sample, **OPTIONS))


def test_a_changed_setting_or_corpus_is_trained_again(interrupted, sample, caplog):
    postagger.compare(sample[1:], resume=True, **OPTIONS)
    assert "finished 0 of these 3" in caplog.text
    postagger.compare(sample, resume=True, smoothing=5, **OPTIONS)
    assert "finished 1 of these 3" in caplog.text


def test_resuming_replaces_no_other_model(interrupted, sample, model_of):
    shutil.copy(model_of("nb"), interrupted / "kept" / "nb.tagger")
    with pytest.raises(postagger.PostaggerError, match="--overwrite"):
        postagger.compare(sample, keep=interrupted / "kept", resume=True, **OPTIONS)
