from support import assert_sentences


def test_a_language_with_ordinals_ends_no_sentence_at_one(train_on):
    days = [f"Wir kamen am {day}. Mai nach Hause~ ." for day in range(1, 9)]
    tagger = train_on([*days, *["Das ist die Zeit~ .", "Ich sah das Haus~ ."] * 8])
    assert_sentences(tagger, "Das ist am 23. Oktober, vgl. S. 4 dazu.|Wir kamen.")


def test_the_corpus_overrules_a_guess_that_does_not_suit_its_language(train_on):
    words = [first + vowel + "o" for first in "bcdghklm" for vowel in "aeiou"]
    corpus = [each for word in words for each in (f"Lan gặp Minh ở {word}~ .", "Minh gặp Lan~ .")]
    assert_sentences(train_on(corpus), "Lan gặp Minh ở tao.|Minh gặp Lan.")
