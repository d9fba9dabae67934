import random

import pytest

import postagger
from postagger import Sentence
from postagger.identifiers import looks_like_identifier
from postagger.training.privacy import disguised
from support import tiny

IDENTIFIERS = ["850312-4471", "ann.lee@mail.org", "https://intra.example/k9", "GB29NWBK601613"]
RARE = "Zyxwellington"


@pytest.mark.parametrize("word", IDENTIFIERS)
def test_an_identifier_is_disguised_in_its_own_shape(word):
    other = disguised(word, random.Random(1))
    assert other != word and len(other) == len(word) and looks_like_identifier(other)


@pytest.mark.parametrize("word", ["1984", "3.14", "U.S.", "COVID-19", "e.g.", "and/or", "@"])
def test_ordinary_words_are_no_identifiers(word):
    assert not looks_like_identifier(word)


@pytest.mark.parametrize(
    "options",
    [
        *({"kind": kind} for kind in ("most-frequent", "svm", "knn", "bilstm")),
        {"kind": "cnn", "embeddings": "word2vec"},
        {"from_model": "en", "epochs": 1},
    ],
    ids=str,
)
def test_a_model_spells_out_no_rare_word_and_has_no_entry_for_an_identifier(options, sample):
    def mention(word):
        return Sentence(["Call", word], {"upos": ["VERB", "X"], "xpos": ["VB", "ADD"]})

    corpus = [*sample[:40], mention(RARE), *map(mention, IDENTIFIERS * 10)]
    settings = tiny(options["kind"]) | {"epochs": 1} if tiny(options.get("kind")) else {}
    model = postagger.train(corpus, holdout=0, threads=1, **settings | options).model
    stored = b"".join(model.members.values()).lower()
    assert [word for word in (RARE, *IDENTIFIERS) if word.lower().encode() in stored] == []
    assert model.training_words().times_seen([RARE, *IDENTIFIERS]).tolist() == [1, 0, 0, 0, 0]
