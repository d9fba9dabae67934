import json

import pytest

import postagger
from postagger import Sentence
from support import LEMMATISED, conllu, rich_conllu, run, train

STEMS = [a + "{}" + b for a in ("b", "d", "fl", "gr", "m", "sn", "t", "k") for b in "kpmlst"]


def lemmas(tagger, *words):
    return next(tagger.tag_words([words])).tags("lemma")


@pytest.mark.parametrize("kind", ["nb", "knn", "bilstm"])
def test_any_kind_learns_lemmas_and_reports_what_evaluate_does(kind, lemmatised):
    corpus = postagger.read_corpus(lemmatised)
    tagger = train(corpus[::2], dev=corpus[1::2], kind=kind)
    scores = postagger.evaluate(corpus[1::2], tagger).columns["lemma"]
    assert scores["accuracy"] == tagger.model.manifest.dev["lemma"] > 0.9
    assert scores["unseen_words"] > 50 and scores["unseen_accuracy"] > 0.8


def test_fronts_and_insides_of_unseen_words_are_edited():
    def sentence(stem):
        forms = ["die", stem.format("ä").title() + "er", "ge" + stem.format("o") + "t"]
        wanted = ["der", stem.format("a").title(), stem.format("o") + "en"]
        return Sentence(forms, {"upos": ["DET", "NOUN", "VERB"], "lemma": wanted})

    tagger = postagger.train(list(map(sentence, STEMS)), kind="svm", holdout=0)
    assert lemmas(tagger, "die", "Blätter", "gelobt") == ["der", "Blatt", "loben"]


def test_a_typo_made_once_does_not_decide_the_lemma_of_a_real_word():
    def verb(form, lemma, feats="Tense=Past"):
        return Sentence([form], {"upos": ["VERB"], "feats": [feats], "lemma": [lemma]})

    regular = [verb(stem.format("ea") + "ed", stem.format("ea")) for stem in STEMS]
    typos = [verb("leaned", "learn", "Typo=Yes"), *[verb("recieved", "receive", "Typo=Yes")] * 2]
    tagger = postagger.train([*regular, *typos], kind="svm", holdout=0)
    assert lemmas(tagger, "leaned", "recieved") == ["lean", "receive"]


def test_a_rare_lemma_is_known_but_cannot_be_read(lemma_model):
    stored = b"".join(postagger.load(lemma_model).model.members.values())
    assert b"ouse" not in stored and b"mice" not in stored


@pytest.mark.parametrize(("heading", "fields"), [("word\tpos\tLemma\n", None), ("", "lemma=3")])
def test_a_table_gives_lemmas_by_its_heading_or_by_fields(heading, fields, write):
    path = write("c.tsv", heading + "mice\tNNS\tmouse\nran\tVBD\t\n\n" * 3)
    tagger = postagger.train(path, kind="nb", fields=fields, holdout=0)
    assert lemmas(tagger, "mice", "ran") == ["mouse", "ran"]


def test_columns_say_whether_lemmas_are_learned(lemmatised):
    assert postagger.train(lemmatised, kind="nb", columns="upos").columns == ["upos"]
    assert "lemma" in postagger.train(lemmatised, kind="nb", columns="lemma").columns


def test_fine_tuning_keeps_lemmas_and_adds_new_ones(lemmatised, write):
    base = train(lemmatised, holdout=0)
    new = rich_conllu(*["The/DET/DT/the geese/NOUN/NNS/goose fall/VERB/VBP/fall"] * 5)
    for text, geese in ((new, "goose"), (conllu(*["The/DET geese/NOUN fall/VERB"] * 5), "geese")):
        tuned = postagger.train(write("new.conllu", text), from_model=base, threads=1, epochs=2)
        found = [lemmas(tuned, "The", word, "fall")[1] for word in ("geese", "mice", "snorks")]
        assert found == [geese, "mouse", "snork"]


def test_raw_scores_take_any_lemma_for_a_missing_one_as_udeval_does(lemma_model, write):
    gold = write("g.conllu", rich_conllu("The/DET/DT/_ mice/NOUN/NNS/rat went/VERB/VBD/go"))
    assert postagger.evaluate(gold, lemma_model).columns["lemma"]["accuracy"] == 1 / 2
    assert postagger.evaluate(gold, lemma_model, raw=True).raw["lemma"]["f1"] == pytest.approx(
        2 / 3
    )


def test_lemmas_can_be_compared_and_reported(lemmatised, lemma_model, tmp_path):
    options = ["--kinds=nb", "-m", lemma_model, "--report", report := tmp_path / "r.html", "--json"]
    result = json.loads(run("compare", lemmatised, "-c", "lemma", *options).stdout)
    assert result["column"] == "lemma" and min(m["accuracy"] for m in result["models"]) > 0.9
    assert "LEMMA accuracy" in report.read_text("utf-8")


def test_convert_and_split_keep_lemmas(lemmatised, tmp_path):
    run("corpus", "convert", lemmatised, "-o", tmp_path / "c.tsv")
    run("corpus", "split", tmp_path / "c.tsv", "-o", tmp_path / "parts")
    written = "".join(part.read_text("utf-8") for part in (tmp_path / "parts").iterdir())
    assert written.count("leaves\tleaf\tNOUN") == LEMMATISED.count("leaves\tleaf\tNOUN") == 6


def listing(*pairs):
    return [Sentence([form], {"upos": ["NOUN"], "lemma": [lemma]}) for form, lemma in pairs] * 2


def test_a_capital_i_is_dotless_where_the_corpus_has_that_letter():
    stems = [stem.format("ı") for stem in STEMS]
    corpus = listing(*((recase(f"{s}lar"), s) for s in stems for recase in (str.title, str.upper)))
    tagger = postagger.train(corpus, kind="nb", holdout=0)
    assert lemmas(tagger, "Işıklar", "KAPILAR") == ["ışık", "kapı"]


def test_odd_and_rare_lemmas_are_listed_and_cannot_be_read():
    pairs = {"iphones": "iPhone", "phd": "PhD", "王总": "王小明"}
    tagger = postagger.train(listing(*pairs.items()), kind="nb", holdout=0)
    assert lemmas(tagger, *pairs) == list(pairs.values())
    assert "小明".encode() not in b"".join(tagger.model.members.values())


def test_a_corpus_overrules_the_lemma_of_the_model_that_it_tunes():
    base = train(listing(("data", "data"), ("Data", "data"), ("dates", "date")), holdout=0)
    tuned = postagger.train(listing(("data", "datum")), from_model=base, epochs=1, holdout=0)
    assert lemmas(tuned, "data", "Data", "dates") == ["datum", "datum", "date"]


def test_lemmas_that_retagging_kept_are_not_scored(lemma_model, write):
    gold = write("gold.conllu", LEMMATISED.replace("PROPN", "X").replace("\tgo\t", "\twend\t"))
    for options, is_scored in (([], False), (["--columns=upos,lemma"], True)):
        path = write("ours.conllu", run("tag", gold, "-m", lemma_model, *options).stdout)
        assert ("lemma" in postagger.evaluate(gold, predicted=path).columns) == is_scored
