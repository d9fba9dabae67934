import pytest

from postagger.model.catalogue import model_path


def test_the_bundled_model_fits_its_limit(en):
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
