import pytest

LEAD = "At the end of a long and tiring day they all agreed that it was a "


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        ("conver-\nsation", ["conversation"]),
        ("conver-\r\n  sation", ["conversation"]),
        ("conver\u00ad\nsation", ["conversation"]),
        ("well-\nknown", ["well", "-", "known"]),
        ("pre-\nand post-war", ["pre-", "and", "post-war"]),
    ],
)
def test_a_word_that_a_line_end_breaks_is_one_word(en, broken, words):
    (sentence,) = en.tag(f"{LEAD}{broken} thing.")
    assert sentence.forms[len(LEAD.split()) : -2] == words


def test_a_hyphen_before_a_script_without_spaces_is_kept(en):
    assert "-" in "".join(form for each in en.tag(f"{LEAD}well-\n中文") for form in each.forms)


def test_its_span_covers_both_parts(en):
    text = f"{LEAD}(conver-\nsation), and no more."
    (word,) = (each for each in next(en.tag(text)) if each.form == "conversation")
    assert text[word.start : word.end] == "conver-\nsation"
