import json

import pytest

import postagger
from postagger.model.catalogue import BUNDLED, model_path
from support import run


def test_the_listed_scores_are_those_of_the_bundled_files(public_data):
    for each in json.loads(run("models", "--json").stdout):
        language, treebank = each["name"], each["treebank"].partition("-")[2].lower()
        columns = postagger.evaluate(public_data / f"ud/{language}_{treebank}", language).columns
        found = {column: scores["accuracy"] for column, scores in columns.items()}
        assert each["accuracy"] == pytest.approx(found, abs=3e-4)


def test_models_lists_every_name_and_an_unknown_one_says_what_there_is():
    rows = [line.split() for line in run("models").stdout.splitlines() if "CC BY-SA" in line]
    assert [row[0] for row in rows] == list(BUNDLED)
    error = run("tag", "-m", "pl", "--text", "Tak", status=1).stderr
    assert ", ".join(BUNDLED) in error and "postagger train" in error


def test_the_english_model_fits_its_limit(en):
    assert en.columns == ["upos", "xpos", "feats", "lemma"]
    assert model_path("en").stat().st_size <= 20_000_000


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("THE GATE CLOSES AT DUSK", "DET NOUN VERB ADP NOUN"),
        ("we drove to lisbon on monday", "PRON VERB ADP PROPN ADP PROPN"),
        ("She Quickly Opened The Heavy Door", "PRON ADV VERB DET ADJ NOUN"),
        ("Close the windows.", "VERB DET NOUN PUNCT"),
        ("Water the ferns.", "VERB DET NOUN PUNCT"),
    ],
)
def test_case_and_missing_stops(en, text, tags):
    assert next(en.tag(text)).tags() == tags.split()
