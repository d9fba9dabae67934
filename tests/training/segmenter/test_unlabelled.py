import pytest

from postagger import Sentence
from postagger.training.segmenter.unlabelled import HeldOut
from support import spaced_corpus, split

HELD_OUT = ["The ferry does n't leave before noon .", "Thank you .", "我们 喜欢 北京 。"]


@pytest.mark.parametrize(
    ("paragraph", "left"),
    [
        (
            "It rained. THE FERRY DOESN’T\nleave before noon. We waited.",
            ["It rained.", "We waited."],
        ),
        ("The ferry doesn't leave before noon. Thank you. Goodbye.", ["Goodbye."]),
        ("Thank you.", []),
        ("Thank you for the tea. I must thank you.", ["Thank you for the tea. I must thank you."]),
        ("我们喜欢北京。他在学习。", ["他在学习。"]),
    ],
)
def test_held_out_sentences_are_taken_out_of_a_paragraph(paragraph, left):
    held_out = HeldOut(Sentence(each.split()) for each in HELD_OUT)
    assert [each.strip() for each in held_out.around(paragraph)] == left


def test_the_dev_set_teaches_the_segmenter_nothing_through_unlabelled_text(train_on, write):
    dev = [f"The sum is approx. {number} pounds in all~ ." for number in range(10, 30)]
    text = " ".join(dev).replace("~ ", "")
    corpus, asked = (
        ["We went home~ .", "It is 5 miles~ .", "12 men came~ ."] * 5,
        "It is approx. 5.",
    )
    assert len(split(train_on(corpus, text), asked)) == 1
    blind = train_on(corpus, text, dev=write("dev.conllu", spaced_corpus(*dev)))
    assert len(split(blind, asked)) == 2
