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
