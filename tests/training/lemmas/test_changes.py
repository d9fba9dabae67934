import pytest
from hypothesis import given
from hypothesis import strategies as st

from postagger.model.lemmas import Change
from postagger.tagging.lemmas.edits import changed
from postagger.training.lemmas.changes import find_edits

words = st.text("abä+", min_size=1, max_size=9)


@given(words, words, st.sampled_from([1, 9]))
def test_an_edit_gives_its_lemma(word, lemma, count):
    assert changed(word, *find_edits({(word, lemma): count})[word, lemma]) == lemma


@pytest.mark.parametrize(
    ("word", "lemma", "cut", "change"),
    [
        ("flies", "fly", 3, Change("y")),
        ("gemacht", "machen", 1, Change("en", old_front="ge")),
        ("aufgemacht", "aufmachen", 1, Change("en", old_inside="ge")),
        ("häuser", "haus", 2, Change(old_inside="ä", new_inside="a")),
    ],
)
def test_an_edit_changes_as_little_as_it_can(word, lemma, cut, change):
    assert find_edits({(word, lemma): 9})[word, lemma] == (cut, change)
