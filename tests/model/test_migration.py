import json
from itertools import product

import pytest

import postagger
from postagger.model.schema import FORMAT
from support import RELEASED, pairs

SCORERS = ["neural", "window", "linear", "knn", "transformer"]


@pytest.mark.parametrize(
    ("format", "scorer"),
    [*product(range(1, FORMAT + 1), SCORERS), *product(range(2, FORMAT + 1), ["scan", "chain"])],
)
def test_models_of_every_format_still_open_and_tag_the_same(format, scorer):
    folder = RELEASED.with_name(f"format-{format}")
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    sentences = list(postagger.load(folder / f"{scorer}.tagger").tag(expected["text"]))
    assert pairs(sentences) == expected[scorer]["tagged"]
    confidence = [value for each in sentences for value in each.confidence]
    assert confidence == pytest.approx(expected[scorer]["confidence"], abs=0.05)
    for column, tags in expected[scorer].get("columns", {}).items():
        assert " ".join(tag for each in sentences for tag in each.tags(column)) == tags
