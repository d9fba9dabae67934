import pytest

from support import split


@pytest.mark.parametrize(("gold", "expected"), [("{}~ %", "3.5 %"), ("{}%", "3.5%")])
def test_the_corpus_decides_about_a_percentage(train_on, gold, expected):
    numbers = ["1.2", "4.75", "20", "8.1", "15", "0.9", "33", "6.4"]
    tagger = train_on([f"It rose {gold.format(each)} today~ ." for each in numbers] * 2)
    assert split(tagger, "It rose 3.5% today.") == [f"It rose {expected} today ."]


def test_a_word_of_the_corpus_stays_whole_in_any_company(train_on):
    tagger = train_on(["Ama tiki==na sori~ .", "Ama a == b~ ."] * 3)
    assert split(tagger, "(Tiki=na), sori") == ["( Tiki=na ) , sori"]


def test_a_hyphen_that_belongs_to_neither_word_is_dropped_from_new_tokens(train_on):
    verbs = ["vende", "aluga", "fala", "trata", "sabe", "espera", "chama", "nota", "pede"]
    corpus = [f"Aqui {verb}-se={verb}+se tudo~ ." for verb in verbs]
    tagger = train_on([*corpus, "Um guarda-chuva novo~ .", "Na segunda-feira~ ."] * 3)
    (sentence,) = tagger.tag("Aqui compra-se um guarda-sol.")
    assert sentence.forms == ["Aqui", "compra", "se", "um", "guarda-sol", "."]
    assert [token.text for token in sentence.tokens()][1] == "compra-se"


def test_emoji_in_a_row_and_names_with_hyphens_are_cut_as_the_corpus_cuts_them(train_on, en):
    runs = ["😀😀", "🌹🎉🌹", "👍👍👍", "🔥😊"]
    corpus = [f"@user-{n}{n} hello {run}" for n, run in enumerate(runs * 2)]
    text = "@anna-73 hello 🙏💋"
    assert split(train_on(corpus * 3), text, layout="lines") == [text]
    assert split(en, "wow!@anna-b 🙏💋", layout="lines") == ["wow ! @anna - b 🙏 💋"]


@pytest.mark.parametrize(("year", "expected"), [("{}", "1998 ."), ("{}.", "1998.")])
def test_a_year_keeps_its_stop_only_where_the_corpus_makes_ordinals_of_years(
    train_on, year, expected
):
    days = [f"Am {day}. Mai war es~ ." for day in range(1, 29)]
    years = [f"Es war {year.format(each)} im Mai~ ." for each in range(1950, 1960)]
    tagger = train_on([*days, *years])
    assert split(tagger, "Am 30. Mai 1998.") == [f"Am 30. Mai {expected}"]
