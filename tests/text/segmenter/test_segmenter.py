import pytest

from postagger.text.layouts import Block, split_block
from postagger.text.segmenter.segmenter import Segmenter
from support import split


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Profits soared at Boeing Co., easily.", ["Profits soared at Boeing Co. , easily ."]),
        ("She hasn’t left. We’re here!", ["She has n’t left .", "We ’re here !"]),
        ("I DON'T KNOW", ["I DO N'T KNOW"]),
        (
            "Ask Dr. Lee about the U.S. rate of 3.5% today.",
            ["Ask Dr. Lee about the U.S. rate of 3.5 % today ."],
        ),
        (
            "See https://a.org/x?y=1&z=(2). Mail jo.ann@b.co.uk, now.",
            ["See https://a.org/x?y=1&z=(2) .", "Mail jo.ann@b.co.uk , now ."],
        ),
        ("thanks @jo_ann for #good_news", ["thanks @jo_ann for #good_news"]),
        ("we love it👍🏽👩‍👩‍👧🇵🇹", ["we love it 👍🏽 👩‍👩‍👧 🇵🇹"]),
        ("well—maybe the twins' room is No. 5", ["well — maybe the twins ' room is No. 5"]),
        ("we're gonna see Москва, then go", ["we 're gon na see Москва , then go"]),
        ("a\ttab, a soft\u00adhyphen \u200b and\x07bell", ["a tab , a soft\u00adhyphen and bell"]),
        ("it goes\n\non and on", ["it goes", "on and on"]),
        ("Getting started\nthere", ["Getting started there"]),
        (
            "Getting started\nThe kit holds all that you need for a first walk.",
            ["Getting started", "The kit holds all that you need for a first walk ."],
        ),
        (
            "Bring these:\n- a warm coat\n- two apples\n- a map",
            ["Bring these :", "- a warm coat", "- two apples", "- a map"],
        ),
        (" \n\u200b\n", []),
    ],
)
def test_english_is_split_as_its_treebanks_do(en, text, expected):
    assert split(en, text) == expected


def test_the_rules_alone_split_any_script():
    sentences = split_block(Block("«Привет, мир!» Это тест. 好。行。", 0, "text"), Segmenter, True)
    assert [" ".join(each.forms) for each in sentences] == [
        "« Привет , мир ! »",
        "Это тест .",
        "好 。",
        "行 。",
    ]
