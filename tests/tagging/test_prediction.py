"""A column is worked out when it is read, and that shows in nothing but the time."""

import copy
import gc
import pickle
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, permutations

import pytest

import postagger


@pytest.fixture(scope="module")
def words(sample):
    return [each.forms for each in sample]


@pytest.fixture(scope="module")
def expected(en, words):
    return [each.columns for each in en.tag_words(words)]


def test_columns_may_be_read_in_any_order(en, words, expected):
    for order in islice(permutations(en.columns), 0, None, 5):
        tagged = list(en.tag_words(words))
        for column in order:
            assert [each.tags(column) for each in tagged] == [each[column] for each in expected]


@pytest.mark.parametrize("kind", ["biscan", "bilstm", "svm"])
def test_a_column_that_is_read_after_the_cache_was_emptied_is_the_same(kind, model_of, words):
    tagger = postagger.load(model_of(kind))
    at_once = [list(each) for each in tagger.tag_words(words)]
    later = list(tagger.tag_words(words))
    list(tagger.tag_words([f"{n}x{m}" for m in range(9)] for n in range(10_000)))
    assert [list(each) for each in later] == at_once


def test_threads_may_read_the_sentences_of_one_batch(en, words, expected):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: each.columns, en.tag_words(words))) == expected


def test_a_change_to_one_column_stays_when_the_others_are_read(en):
    sentence = next(en.tag_words([["Dogs", "bark"]]))
    sentence.tags("upos")[0] = "X"
    assert (sentence[0].upos, sentence[0].lemma) == ("X", "dog")


def test_a_change_to_the_words_does_not_reach_tags_that_are_read_later(en):
    sentence = next(en.tag_words([["Dogs", "barked"]]))
    sentence.forms[:] = "cats", "purred"
    assert sentence.tags("lemma") == ["dog", "bark"]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_copy_has_every_column_and_no_model(en, words, expected, duplicate):
    twin = duplicate(next(en.tag_words(words)))
    if isinstance(twin, bytes):
        assert len(twin) < 5_000
        twin = pickle.loads(twin)
    assert twin.columns == expected[0] and len(twin.confidence) == len(words[0])


def test_sentences_do_not_keep_a_tagger_that_is_let_go(words, expected):
    tagger = postagger.load()
    tagged, predictor = list(tagger.tag_words(words)), weakref.ref(tagger._predictor)
    del tagger
    gc.collect()
    assert predictor() is None
    assert [each.columns for each in tagged] == expected


def test_a_few_kept_sentences_do_not_hold_their_batches(en, words):
    def held(repeats):
        tracemalloc.start()
        kept = list(islice(en.tag_words(words * repeats), 0, None, 500))
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert kept[-1].tags("xpos")
        return size

    repeats = 4 * en.batch_words // sum(map(len, words))
    assert held(3 * repeats) < 1.6 * held(repeats)
