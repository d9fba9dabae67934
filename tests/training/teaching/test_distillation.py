import pytest

from postagger import PostaggerError, Sentence
from support import ROOT, accuracy, train


def test_a_teacher_helps_and_is_paid_for_once(sample, caplog):
    taught = {"teacher": "en", "unlabelled": ROOT / "data" / "sample.txt"}
    with caplog.at_level("INFO"):
        student = train(sample[:25], **taught)
        train(sample[:25], kind="cnn", epochs=1, **taught)
    assert "1 of 1 shards of" in caplog.text and "0 of 1 shards of" in caplog.text
    assert accuracy(sample[25:], student) > accuracy(sample[25:], train(sample[:25])) + 0.15
    other_tags = [Sentence(each.forms, {"xpos": ["q"] * len(each)}) for each in sample]
    with pytest.raises(PostaggerError, match="does not use the corpus's tags"):
        train(other_tags, **taught)


def test_sentences_of_the_corpus_that_have_no_tags_are_labelled_by_the_teacher(sample):
    corpus = [*sample[:25], *(Sentence(each.forms) for each in sample[25:])]
    student = train(corpus, teacher="en", least_text=1, holdout=0)
    assert accuracy(sample[25:], student) > accuracy(sample[25:], train(sample[:25])) + 0.15


def test_made_up_text_never_makes_a_rare_word_of_the_corpus_readable(sample):
    secret = Sentence(["Ask", "Zyxwhistle", "."], {"upos": ["VERB", "PROPN", "PUNCT"]})
    model = train([*sample[:12], secret], teacher="en", least_text=9000, holdout=0, epochs=1).model
    assert model.manifest.data.model_labelled_words > 1000
    assert "Zyxwhistle" not in model.words("words")


def test_a_dev_sentence_is_not_learned_however_the_text_runs_it_on(sample, write):
    held = max(sample, key=len)
    text = write("t.txt", f"A heading {' '.join(held.forms).upper()}\nWe like tea .\n")
    options = {"dev": [held], "teacher": "en", "unlabelled": text, "layout": "tokens", "epochs": 1}
    labelled = train(sample[:9], **options).model.manifest.data.model_labelled_words
    assert labelled == 7  # the heading, the stop and the second line
