import shutil
from collections import Counter

import pytest

import postagger
from postagger import PostaggerError, Sentence, UsageError
from postagger.model.vectors import piece_vectors
from postagger.training.pretrained import pieces
from support import SAMPLE, accuracy, tiny, train


@pytest.mark.parametrize("kind", ["bilstm", "biscan", "cnn"])
def test_the_model_keeps_its_pieces_and_needs_no_encoder(kind, tiny_encoder, sample, tmp_path):
    folder, path = shutil.copytree(tiny_encoder, tmp_path / "private"), tmp_path / "m.tagger"
    trained = postagger.train(SAMPLE, path, kind=kind, embeddings=f"hf:{folder}", **tiny(kind))
    shutil.rmtree(folder)
    assert trained.model.manifest.settings["embeddings"] == "hf:private"
    assert accuracy(sample, postagger.load(path)) > 0.85

    rebuilt = postagger.train(SAMPLE, from_model=path, epochs=1, learning_rate=1e-9, threads=1)
    assert accuracy(list(trained.tag_words(sample)), rebuilt) > 0.99
    assert (piece_vectors(rebuilt.model).vectors == piece_vectors(trained.model).vectors).all()


def test_the_pieces_that_the_corpus_uses_are_the_last_to_go(tiny_encoder, monkeypatch):
    words = ["the", "harbour", "quietly", "Tomorrow"]
    whole, coverage = pieces.piece_table(str(tiny_encoder), Counter(words))
    monkeypatch.setattr(pieces, "_MOST_PIECES", 30)
    few, _ = pieces.piece_table(str(tiny_encoder), Counter(words))
    assert (len(few.keys), coverage) == (30, 1)
    assert len(whole.keys) > 500
    kept, original = ([t.keys[rows].tolist() for _, rows in t.cut(words)] for t in (few, whole))
    assert kept == original


def test_an_encoder_that_is_of_no_use_is_refused(tiny_encoder, tmp_path):
    with pytest.raises(PostaggerError, match="Give --embeddings a Hugging Face name or a folder"):
        train(embeddings=f"hf:{tmp_path}")
    with pytest.raises(PostaggerError, match="a piece for no word"):
        train([Sentence(["猫", "犬"], {"upos": ["A", "B"]})] * 20, embeddings=f"hf:{tiny_encoder}")
    with pytest.raises(UsageError, match="vectors for whole words"):
        train(embeddings=f"hf:{tiny_encoder}", tune_embeddings=True)
