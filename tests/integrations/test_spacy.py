import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

import postagger
from postagger import Sentence, UsageError

WORDS = ["Dogs", "bark", "."]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("postagger", config=config)
    return nlp


def annotations(doc):
    return [(token.pos_, token.tag_, str(token.morph)) for token in doc]


def annotated_earlier(nlp):
    return Doc(nlp.vocab, [*WORDS, " "], pos=["X"] * 4, tags=["old"] * 4, morphs=["Old=Yes"] * 4)


@pytest.fixture
def model_with(tmp_path):
    def model_with(**columns):
        corpus = [Sentence(WORDS, dict(columns)) for _ in range(10)]
        path = tmp_path / "m.tagger"
        postagger.train(corpus, path, kind="most-frequent", columns=list(columns), threads=1)
        return str(path)

    return model_with


def test_spacy_finds_the_component_and_saves_it_whole(model_of, tmp_path):
    shutil.copy(model_of("svm"), tmp_path / "mine.tagger")
    script = """
import os, spacy
nlp = spacy.blank("en")
nlp.add_pipe("postagger", config={"model": "mine.tagger"})
nlp.to_disk("saved")
os.remove("mine.tagger")
for doc in spacy.load("saved").pipe(["The dog sleeps.  She sold tea.", ""]):
    print(*(f"{token.pos_}/{token.tag_}" for token in doc))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert (
        printed == "DET/DT NOUN/NN VERB/VBZ PUNCT/. SPACE/_SP PRON/PRP VERB/VBD NOUN/NN PUNCT/.\n\n"
    )


def test_morph_is_filled():
    doc = pipeline()("Dogs bark.")
    assert annotations(doc)[::2] == [("NOUN", "NNS", "Number=Plur"), ("PUNCT", ".", "")]
    assert doc.has_annotation("MORPH", require_complete=True)


def test_pipe_reads_no_further_than_its_batch():
    texts = iter(["Dogs bark."] * 10)
    docs = pipeline().pipe(texts, batch_size=3)
    assert [next(docs)[0].tag_ for _ in range(3)] == ["NNS"] * 3
    assert len(list(texts)) == 7


def test_evaluate_scores_what_the_component_assigns():
    nlp = pipeline()
    gold = {"words": WORDS, "pos": ["NOUN", "VERB", "X"], "tags": ["NNS", "?", "?"]}
    gold["morphs"] = ["Number=Plur", "Number=Dual", "_"]
    examples = [Example.from_dict(nlp.make_doc("Dogs bark."), gold)]
    scores = nlp.evaluate(examples)
    found = [scores[name] for name in ("pos_acc", "tag_acc", "morph_acc")]
    assert found == pytest.approx([2 / 3, 1 / 3, 2 / 3])
    assert scores["morph_per_feat"]["Number"]["r"] == 0.5
    weights = nlp.config["training"]["score_weights"]
    assert weights == {"morph_per_feat": None} | {
        f"{name}_acc": 0.25 for name in ("pos", "tag", "morph", "lemma")
    }
    assert nlp.get_pipe_meta("postagger").assigns == [
        f"token.{name}" for name in ("pos", "tag", "morph", "lemma")
    ]
    assert set(pipeline(columns=["xpos"]).get_pipe("postagger").score(examples)) == {"tag_acc"}


def test_columns_that_are_left_out_stay_as_they_were_also_after_saving():
    nlp = pipeline(columns=["upos"])
    nlp.from_bytes(nlp.to_bytes())
    assert annotations(nlp(annotated_earlier(nlp)))[0] == ("NOUN", "old", "Old=Yes")
    assert annotations(nlp("Dogs bark."))[0] == ("NOUN", "", "")


def test_nothing_is_overwritten_with_a_blank(model_with):
    nlp = pipeline(model=model_with(xpos=["N", "V", "P"], feats=["Number=Plur", "_", "_"]))
    assert annotations(nlp(annotated_earlier(nlp))) == [
        ("X", "N", "Number=Plur"),
        ("X", "V", "Old=Yes"),
        ("X", "P", "Old=Yes"),
        ("X", "_SP", "Old=Yes"),
    ]


def test_upos_stands_in_for_a_tag_that_nothing_else_gives(model_with):
    nlp = pipeline(model=model_with(upos=["NOUN", "VERB", "."]))
    assert annotations(nlp("Dogs bark."))[::2] == [("NOUN", "NOUN", ""), ("PUNCT", ".", "")]
    assert annotations(nlp(annotated_earlier(nlp)))[0] == ("NOUN", "old", "Old=Yes")


def test_columns_that_spacy_cannot_hold_are_refused(model_with):
    model = model_with(xpos=["N", "V", "P"], feats=["nom|pl", "pres", "_"])
    assert annotations(pipeline(model=model)("Dogs bark."))[0] == ("", "N", "")
    for columns in (["feats"], ["upos"], ["chunk"], []):
        with pytest.raises(UsageError, match="columns"):
            pipeline(model=model, columns=columns)("Dogs bark.")


def test_lemmas_are_filled_and_scored(lemma_model):
    nlp = pipeline(model=str(lemma_model))
    assert [token.lemma_ for token in nlp("The  mice went.")] == ["the", " ", "mouse", "go", "."]
    gold = Example.from_dict(nlp.make_doc("The mice"), {"lemmas": ["the", "rat"]})
    assert nlp.evaluate([gold])["lemma_acc"] == 0.5
