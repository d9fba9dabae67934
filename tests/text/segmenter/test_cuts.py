import pytest

from support import split

WORDS = "Its your lets drivers font fortnight everyday setup wits donna wont cant shell ill ITS"


def test_real_words_stay_whole(en):
    assert split(en, WORDS, layout="lines") == [WORDS]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I cannot, but we're gonna", "I can not , but we 're gon na"),
        ("i dont know and thats that", "i do nt know and that s that"),
        ("up 20% or 0.25%", "up 20 % or 0.25 %"),
        ("come to-night, or to-day", "come to-night , or to-day"),
        ('thus:--"We go"', 'thus : -- " We go "'),
        ("Must _you_ go", "Must _ you _ go"),
        ("call os.path on notes.txt or snake_case", "call os.path on notes.txt or snake_case"),
        ("panels (D) and f(x)", "panels ( D ) and f ( x )"),
    ],
)
def test_what_is_cut_and_what_is_not(en, text, expected):
    assert split(en, text, layout="lines") == [expected]
