"""Raw text: tokens, sentences and offsets."""

import io
import textwrap
import unicodedata

import pytest
from conftest import ROOT, pairs
from hypothesis import given
from hypothesis import strategies as st

import postagger
from postagger.forms import INVISIBLE
from postagger.text import layouts
from postagger.text.layouts import Block, cut_blocks, split_block
from postagger.text.segmenter import Segmenter

PROSE = (ROOT / "data" / "sample.txt").read_text(encoding="utf-8")
fragments = st.sampled_from(
    [
        *(
            " ",
            " ",
            "\n",
            "\n\n",
            "\r\n",
            "\t",
            ". ",
            "don't",
            "The",
            "U.S.",
            "a@b.co",
            "www.x.org/",
        ),
        *("“", "’s", "-", "3.5%", "\u00ad", "\u200b", "\u200d", "\ufeff", "\u0301", "\x00", "\x85"),
        *("👩‍👩‍👧", "🇵🇹", "İ", "中文。", "gonna", "its"),
    ]
)
texts = st.lists(fragments | st.text(max_size=4), max_size=25).map("".join)


def split(tagger, text, **options):
    return [" ".join(sentence.forms) for sentence in tagger.tag(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Profits soared at Boeing Co., easily.", ["Profits soared at Boeing Co. , easily ."]),
        ("She hasn’t left. We’re here!", ["She has n’t left .", "We ’re here !"]),
        ("I DON'T KNOW", ["I DO N'T KNOW"]),
        (
            "Ask Dr. Lee about the U.S. rate of 3.5% today.",
            ["Ask Dr. Lee about the U.S. rate of 3.5% today ."],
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


def test_typography_changes_no_tag(en):
    plain = 'She said "the café hasn\'t closed" on May 5.'
    fancy = unicodedata.normalize("NFD", "She said “the café hasn’t closed” on May\u00a05.")
    (first,), (second,) = en.tag(plain), en.tag(fancy)
    assert first.columns == second.columns
    assert "".join(second.forms) == "".join(fancy.split())


@pytest.mark.parametrize("width", [40, 70, 80])
def test_wrapped_lines_read_as_if_unwrapped(en, width):
    wrapped = "\n\n".join(
        textwrap.fill(each, width, break_on_hyphens=False) for each in PROSE.split("\n\n")
    )
    assert pairs(en.tag(wrapped.replace("\n", "\r\n"))) == pairs(en.tag(PROSE))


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


@given(texts, st.sampled_from(layouts.LAYOUTS))
def test_tokens_cover_every_visible_character_once(en, text, layout):
    covered, end = [], 0
    for sentence in filter(None, en.tag(text, layout=layout)):
        assert sentence.text == text[sentence.starts[0] : sentence.ends[-1]]
        for token in sentence.tokens():
            assert sentence.starts[token.first] >= end and visible(token.text)
            end = sentence.ends[token.first]
            covered.append(token.text)
        assert not any(
            c.isspace() or unicodedata.category(c) == "Cc" for c in "".join(sentence.forms)
        )
    assert visible("".join(covered)) == visible(text)


def visible(text):
    return [
        c for c in text if not (c.isspace() or c in INVISIBLE or unicodedata.category(c) == "Cc")
    ]


@given(texts, st.sampled_from(layouts.LAYOUTS), st.integers(1, 9))
def test_results_do_not_depend_on_where_a_buffer_ends(en, text, layout, size):
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    found = [each for block in cut_blocks(pieces, layout, eager=True) for each in en.split(block)]
    assert list(en.tag_sentences(found)) == list(en.tag(text, layout=layout))


@given(st.lists(texts, max_size=4))
def test_documents_are_tagged_as_if_alone(en, documents):
    assert list(en.tag_documents(documents)) == [list(en.tag(text)) for text in documents]


def test_a_full_cache_changes_nothing(en, monkeypatch):
    monkeypatch.setattr("postagger.features.cache._MOST_STRINGS", 40)
    small, paragraphs = postagger.load(), PROSE.split("\n\n")
    assert [list(small.tag(each)) for each in paragraphs] == [
        list(en.tag(each)) for each in paragraphs
    ]
    assert small._scorer._cache._tables.size < 80


@pytest.mark.parametrize(
    "text", ["word " * 50_000, "x" * 200_000, "a," * 30_000, "@" + "a." * 50_000], ids=len
)
def test_extreme_text_is_all_tagged(en, text):
    sentences = list(en.with_columns(["upos"]).tag(io.StringIO(text)))
    assert "".join(form for each in sentences for form in each.forms) == text.replace(" ", "")
    assert max(map(len, sentences)) <= layouts.LONGEST_SENTENCE
    assert text[0] != "x" or len(sentences[0]) == 1


def test_one_endless_line_comes_in_bounded_blocks():
    blocks = list(cut_blocks(["Some words here. "] * 200_000, "text", eager=True))
    assert len(blocks) > 5 and all(
        len(each.text) <= 400_000 and each.text.endswith(". ") for each in blocks
    )


def test_the_rules_alone_split_any_script():
    sentences = split_block(Block("«Привет, мир!» Это тест. 好。行。", 0, "text"), Segmenter, True)
    assert [" ".join(each.forms) for each in sentences] == [
        "« Привет , мир ! »",
        "Это тест .",
        "好 。",
        "行 。",
    ]


def train_on(write, sentences):
    """A model from sentences of `form` or `form=word+word` tokens; `~` marks no space after."""
    text = ""
    for sentence in sentences:
        number = 1
        for token in sentence.split():
            misc = "SpaceAfter=No" if token.endswith("~") else "_"
            form, _, words = token.rstrip("~").replace("_", " ").partition("=")
            if words:
                text += f"{number}-{number + words.count('+')}\t{form}" + "\t_" * 7 + f"\t{misc}\n"
            for word in (words or form).split("+"):
                text += f"{number}\t{word}\t_\tX" + "\t_" * 5 + f"\t{'_' if words else misc}\n"
                number += 1
        text += "\n"
    return postagger.train(write("c.conllu", text), kind="most-frequent", holdout=0)


def test_multiword_tokens_are_learned_with_their_context(write):
    nouns = ["chats", "amis", "trains", "livres", "ponts", "prix", "murs"]
    corpus = [f"Il parle des=de+les {n} du=de+le nord~ ." for n in nouns] + [
        f"Il voit des {n}~ ." for n in nouns[1:]
    ]
    tagger = train_on(write, corpus * 3)
    first, second = tagger.tag("Il voit des lacs. Du sud parle des lacs.")
    assert (" ".join(first.forms), " ".join(second.forms)) == (
        "Il voit des lacs .",
        "De le sud parle de les lacs .",
    )
    assert [word.start for word in second][:3] == [18, 18, 21]


def test_words_with_spaces_and_scripts_without_are_learned(write):
    tagger = train_on(
        write, ["Tôi là sinh_viên ở Hà_Nội~ .", "Hà_Nội có sinh_viên~ .", "Tôi ở nhà~ ."] * 10
    )
    assert next(tagger.tag("Tôi ở Hà  Nội.")).forms == ["Tôi", "ở", "Hà Nội", "."]
    tagger = train_on(
        write,
        [
            "我们~ 喜欢~ 北京~ 。",
            "他~ 在~ 北京~ 学习~ 。",
            "学生~ 喜欢~ 他~ 。",
            "我们~ 在~ 学习~ 。",
        ],
    )
    assert split(tagger, "我们在北京。他喜欢学习。") == ["我们 在 北京 。", "他 喜欢 学习 。"]


def test_a_penn_corpus_teaches_its_own_splitting_and_quotes(write):
    line = (
        "``/`` Acme/NNP Co./NNP does/VBZ n't/RB sell/VB ''/'' -LRB-/-LRB- yet/RB -RRB-/-RRB- ./.\n"
    )
    tagger = postagger.train(write("c.pos", line * 3), kind="most-frequent", holdout=0)
    assert pairs(tagger.tag('Acme Co. (yet) "doesn\'t" “sell”.')) == [
        "Acme/NNP Co./NNP (/-LRB- yet/RB )/-RRB- \"/`` does/VBZ n't/RB \"/'' “/`` sell/VB ”/'' ./."
    ]
