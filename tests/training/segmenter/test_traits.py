from postagger.text.usage import Trait
from postagger.training.segmenter.tally import Tally
from postagger.training.segmenter.traits import learn_usage

NAMES = ["Moss", "Reed", "Vale", "Hart", "Lowe", "Finch", "Marsh", "Stone", "Wren", "Pike"]


def usage_of(*patterns):
    text = [each.format(name=name, n=n) for each in patterns for n, name in enumerate(NAMES, 1)]
    return learn_usage(Tally.of(text))


def test_what_follows_a_stop_tells_abbreviations_from_words():
    usage = usage_of(
        "The letter is for Insp. {name} alone.",
        "The letter is on fol. {n} of the book.",
        "The letter is in the box. The book is not.",
        "The letter is in the box.",
    )
    title, reference, word = usage.of_stopped(["Insp", "fol", "box"])
    assert title == Trait.ABBREVIATION | Trait.LEADING
    assert (reference, word) == (Trait.ABBREVIATION, 0)
    opener, name = usage.of_words(["The", "Moss"])
    assert opener & Trait.OPENER and not name & Trait.OPENER


def test_ordinals_are_learned_from_sentences_and_not_from_lists():
    assert usage_of("Wir kamen am {n}. Oktober an.").writes_ordinals
    assert not usage_of("{n}. {name} came in.", "Do this: {n}. {name} goes.").writes_ordinals
