import pytest

from support import assert_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Ngata et al. (2021) found more.|So did Ruiz et al. in a later study.",
        "See pp. 40-44, ch. 9 and vol. 3 of it.|It weighs approx. nine tons.",
        "We met Prof. Ito, Sgt. Reed and Messrs. Hale and Cole near Mt. Kenya.",
        "The author is Clara M. Whitfield.|J. R. Hale is not.",
        "See Ames v. Dole, 512 F.3d 101 (9th Cir. 2008).|That case differs.",
        "It was held in Acme Mktg. Servs. Inc. v. Dole (Fed. Cir. Aug. 2, 2011) to be so.",
        'It was sold to Harlow, Inc. ("Harlow") in May.',
        "She writes for the U.S. Government in Denver.",
        "E. coli and S. aureus were grown.|Cells were then washed.",
        "The form went to the Zorbcomm. for Trade, as in Qwerl. 12 above.",
        "'Mrs. Lowe is here.'",
        "Henry VII. was king.",
    ],
)
def test_no_sentence_ends_at_an_abbreviation_in_its_middle(en, marked):
    assert_sentences(en, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "They bought it from Reed & Co.|It came on Friday.",
        "He grew up in the U.K.|Where did you?",
        "Is it ready?|No.|Ann is late.",
        "Bring pens, paper, etc.|We have the rest.",
        "We get on well, she and I.|Have you met Robert I. Hale?",
        "It is on Baker St.|You will see it.",
        "They sat in the sun.|Tom slept.",
    ],
)
def test_a_sentence_may_end_at_what_looks_like_one(en, marked):
    assert_sentences(en, marked)


@pytest.mark.parametrize(
    "marked",
    [
        '"Where is it?" Ann asked.|"Gone!" said Tom.|He left.',
        "--But what is art? asked Tom.",
        'He looked up, "That is fine."|He put the pen down.',
        "The dam broke in 1911.[2][3]|It was rebuilt.[a]|Few died.¹|All left.",
        "“ Yes, he did.”",
        "I never said so....|He walked off.",
        "I thought . . . well . . . I was only . . . never mind.",
        "It grew with time.|. . . The habit was never lost.",
        '"Lenz [...] drew the coast [...]" (Avery 71).',
        "We had a fine time. :)|The food was good. 😀|We will go again.",
        "Use net.IP and typing.Annotated in MAJOR.MINOR order.",
    ],
)
def test_speech_footnotes_ellipses_and_smileys(en, marked):
    assert_sentences(en, marked)


def test_sentences_that_lack_a_space_between_them(en):
    assert_sentences(en, "Good morning.|It is Monday.|Mr. Hale paid.", between="")


def test_a_stop_is_part_of_the_word_only_where_the_word_is_short_for_one(en):
    first, second = en.tag("It is No. 5, isn't it? No.")
    assert (first.forms[2], second.forms) == ("No.", ["No", "."])


@pytest.mark.parametrize(
    "marked",
    [
        "« Who is it ? » asked Ann.|« It is I. » said Tom.",
        "He said « Go home ! »|Then he left.",
        "« I left. »|« Why? »|— It rained.",
        "He went home.|» Read more of it",
        "She came in.|'t Was late.",
        "We go by l'Prof. Foch today.|I know we'll.|Tom does.",
    ],
)
def test_spaced_quotes_and_elided_words_stay_in_their_sentence(en, marked):
    assert_sentences(en, marked)
