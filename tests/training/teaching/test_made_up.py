from postagger import Sentence
from postagger.training.choice import choose_columns
from postagger.training.examples import gold_examples
from postagger.training.teaching.made_up import make_up


def examples(sentences):
    return gold_examples(sentences, choose_columns(sentences, ["upos"]).tagsets)


def test_rare_words_give_way_to_words_of_the_language_and_common_ones_stay(sample):
    made = make_up(examples(sample), 5000, seed=1)
    words = [form for each in made.sentences for form in each]
    own = [form for each in sample for form in each.forms]
    assert 5000 <= len(words) < 5100
    assert len(made.listed) > 200 and set(words) - set(own) <= made.listed.keys()
    assert abs(words.count("the") / len(words) - own.count("the") / len(own)) < 0.01
    assert made == make_up(examples(sample), 5000, seed=1)


def test_in_a_language_with_no_word_list_only_words_with_the_same_tag_change_places():
    nouns, verbs = ([f"{stem}q{letter}x" for letter in "abcdefgh"] for stem in ("nz", "vz"))
    corpus = [Sentence(list(pair), {"upos": ["N", "V"]}) for pair in zip(nouns, verbs, strict=True)]
    made = make_up(examples(corpus), 400, seed=1)
    assert not made.listed and len(set(map(tuple, made.sentences))) > 30
    assert all(noun in nouns and verb in verbs for noun, verb in made.sentences)
