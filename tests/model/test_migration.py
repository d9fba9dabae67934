import json

import pytest

import postagger
from support import RELEASED, pairs


@pytest.mark.parametrize("scorer", ["neural", "window", "linear", "knn", "transformer"])
def test_models_of_format_1_still_open_and_tag_the_same(scorer):
    expected = json.loads((RELEASED / "expected.json").read_text(encoding="utf-8"))
    sentences = list(postagger.load(RELEASED / f"{scorer}.tagger").tag(expected["text"]))
    assert pairs(sentences) == expected[scorer]["tagged"]
    confidence = [value for each in sentences for value in each.confidence]
    assert confidence == pytest.approx(expected[scorer]["confidence"], abs=0.05)
