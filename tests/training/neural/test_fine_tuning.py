import pytest

import postagger
from postagger import PostaggerError, Sentence
from postagger.model.file import open_model
from support import RELEASED, SAMPLE, accuracy


def test_fine_tuning_learns_new_words_and_tags_and_keeps_the_old(en, sample):
    lines = [f"We {verb} the zorp today ." for verb in ("saw", "fed", "lost", "found", "hid")]
    corpus = [
        Sentence(line.split(), {"xpos": ["PRP", "VBD", "DT", "BEAST", "NN", "."]}) for line in lines
    ]
    tuned = postagger.train(corpus * 10, from_model="en", threads=1, epochs=4)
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


@pytest.mark.parametrize("kind", ["bigru", "biscan", "cnn"])
def test_a_network_is_rebuilt_whole_from_its_file(kind, model_of, sample):
    rebuilt = postagger.train(
        SAMPLE, from_model=model_of(kind), epochs=1, learning_rate=1e-9, threads=1
    )
    assert accuracy(list(postagger.load(model_of(kind)).tag_words(sample)), rebuilt) > 0.99


def test_tuning_twice_keeps_the_segmenter_and_the_calibration(en, sample):
    corpus = [Sentence(each.forms, {"upos": each.tags()}) for each in sample[:20]]
    tuned = en
    for _ in range(2):
        tuned = postagger.train(corpus, from_model=tuned, threads=1, epochs=1)
    text = "Dr. Lee can't see Mr. O'Neil (the U.S. envoy) today. We're gonna wait."
    assert [s.forms for s in tuned.tag(text)] == [s.forms for s in en.tag(text)]
    for column in ("xpos", "feats"):
        assert tuned.temperature(column) == en.temperature(column) != 1
    assert tuned.temperature("upos") == pytest.approx(en.temperature("upos"), rel=0.2)


@pytest.mark.parametrize("name", ["neural", "window"])
def test_a_model_of_format_1_can_be_tuned(name, sample):
    path = RELEASED / f"{name}.tagger"
    tuned = postagger.train(SAMPLE, from_model=path, epochs=1, learning_rate=1e-9, threads=1)
    tuned.model.manifest.doubt_margin = 0  # format 1 decides UPOS alone
    before = list(postagger.load(path).tag_words(sample))
    assert accuracy(before, postagger.Tagger(tuned.model)) > 0.99


def test_a_weight_with_no_twin_is_an_error(model_of, tmp_path):
    model = open_model(model_of("cnn"))
    graph = model.members["head-upos.onnx"]
    model.members["head-upos.onnx"] = graph.replace(b"heads.upos", b"tails.upos")
    model.save(tmp_path / "renamed.tagger")
    with pytest.raises(PostaggerError, match="cannot be fine-tuned: only the"):
        postagger.train(SAMPLE, from_model=tmp_path / "renamed.tagger", epochs=1, threads=1)


def test_a_shape_setting_that_a_model_does_not_record_has_its_default(model_of, tmp_path):
    model = open_model(model_of("cnn"))
    del model.manifest.settings["form_layers"]
    model.save(path := tmp_path / "older.tagger")
    tuned = postagger.train(SAMPLE, from_model=path, epochs=1, threads=1)
    assert tuned.model.manifest.settings["form_layers"] == 1
