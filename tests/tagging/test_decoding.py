from itertools import product

import numpy as np
import pytest

import postagger
from postagger.model.schema import Agreement, Manifest
from postagger.tagging.decoding import Decoder
from support import train

COLUMNS = ["upos", "xpos", "feats"]


def combinations(sentences):
    return {each for s in sentences for each in zip(*map(s.tags, COLUMNS), strict=True)}


def test_the_first_column_takes_the_tag_of_the_best_combination():
    rng = np.random.default_rng(1)
    triples = [each for each in product(range(4), repeat=3) if rng.random() < 0.3]
    agreement = {
        "xpos": Agreement(leaders=["upos"], combinations=sorted({each[:2] for each in triples})),
        "feats": Agreement(leaders=["upos", "xpos"], combinations=triples),
    }
    tags = {column: list("abcd") for column in COLUMNS}
    manifest = Manifest(kind="", scorer="", tags=tags, agreement=agreement, doubt_margin=99)
    scores = {column: rng.normal(size=(200, 4)).astype(np.float32) for column in COLUMNS}

    def score_of(column, words):
        return scores[column].copy() if words is None else scores[column][words]

    best = {}
    for column in COLUMNS:
        best[column] = Decoder(manifest, COLUMNS).decide(column, score_of, best).best
    for word in range(200):
        likeliest = max(
            triples, key=lambda t: sum(scores[c][word, n] for c, n in zip(COLUMNS, t, strict=True))
        )
        assert best["upos"][word] == likeliest[0]
        assert tuple(best[column][word] for column in COLUMNS) in triples


@pytest.mark.parametrize(
    "options", [{"kind": "nb"}, {"kind": "knn"}, {"kind": "bilstm", "review_size": 16}], ids=str
)
def test_tags_agree_and_are_the_same_whichever_columns_are_asked_for(options, sample):
    tagger = train(sample[:70], columns=COLUMNS, holdout=0, **options)
    together = list(tagger.tag_words(sample[70:]))
    assert combinations(together) <= combinations(sample[:70])
    for column in COLUMNS:
        alone = postagger.Tagger(tagger.model, [column]).tag_words(sample[70:])
        assert [each.tags() for each in alone] == [each.tags(column) for each in together]
