import pytest

from postagger import PostaggerError, Sentence
from support import ROOT, accuracy, train


def test_a_teacher_helps_and_is_paid_for_once(sample, caplog):
    taught = {"teacher": "en", "unlabelled": ROOT / "data" / "sample.txt"}
    with caplog.at_level("INFO"):
        student = train(sample[:25], **taught)
        train(sample[:25], kind="cnn", epochs=1, **taught)
    assert "1 of 1 shards left" in caplog.text and "0 of 1 shards left" in caplog.text
    assert accuracy(sample[25:], student) > accuracy(sample[25:], train(sample[:25])) + 0.15
    other_tags = [Sentence(each.forms, {"xpos": ["q"] * len(each)}) for each in sample]
    with pytest.raises(PostaggerError, match="does not use the corpus's tags"):
        train(other_tags, **taught)
