import io
import json
import re

import pandas as pd
import pytest

from postagger import read_corpus
from support import run

REVIEWS = pd.DataFrame(
    {
        "id": ["a1", "007", "c"],
        "Body": ['Dogs "bark",\nloudly.\n\nGo.', "", "Cats purr."],
        "form": list("xyz"),
    }
)
SAVED = {
    "r.csv": lambda path: REVIEWS.to_csv(path, index=False),
    "semicolons.csv": lambda path: REVIEWS.to_csv(path, index=False, sep=";", encoding="utf-8-sig"),
    "r.tsv": lambda path: REVIEWS.to_csv(path, index=False, sep="\t"),
    "r.xlsx": lambda path: REVIEWS.to_excel(path, index=False, startrow=2),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_row_is_a_document_that_keeps_its_other_fields(name, tmp_path):
    SAVED[name](path := tmp_path / name)
    words = pd.read_csv(io.StringIO(run("tag", path, "--text-field", "body").stdout))
    assert list(words.document) == list(words.id) == ["a1"] * 9 + ["c"] * 3
    assert list(words.sentence) == [1] * 7 + [2] * 2 + [1] * 3
    assert list(words.source_form.unique()) == ["x", "z"]
    texts = REVIEWS.set_index("id").Body
    assert [texts[w.id][w.start : w.end] for w in words.itertuples()] == list(words.form)


def test_the_fields_reach_every_format_that_has_a_place_for_them(write):
    path = write("r.tsv", 'stars\ttext\n5\t"Go," she said\n1\tA 5" nail\n')
    first, second = map(json.loads, run("tag", path, "-f", "jsonl").stdout.splitlines())
    assert (first["stars"], first["text"], second["text"]) == ("5", '"Go," she said', 'A 5" nail')
    assert "# newdoc id = 3\n# meta::stars = 1\n" in run("tag", path, "-f", "conllu").stdout
    assert '<text id="2" stars="5">' in run("tag", path, "-f", "vertical").stdout


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,body\n1,Dogs bark at us.\n", [], "--text-field"),
        ("id,body\n1,Go.\n", ["--text-field", "text"], "no field headed 'text'.*id,body"),
        ("id,text\n1,Go on, now.\n", [], "line 2: .* 3 fields"),
        ('id,text\n1,"Go on\nand on\n', ["--text-field", "text"], "line 3"),
    ],
)
def test_a_table_that_is_unclear_is_refused(text, options, message, write):
    assert re.search(message, run("tag", write("r.csv", text), *options, status=1).stderr)


def test_stray_quotes_and_short_texts_merge_no_rows(write):
    path = write("r.tsv", 'id\ttext\n1\t"Hi\n1\tok\n3\tShe is 5"\n')
    tagged = write("out.csv", run("tag", path).stdout)
    assert [" ".join(s.forms) for s in read_corpus(tagged)] == ['" Hi', "ok", 'She is 5 "']


@pytest.mark.parametrize(
    "table",
    ["word,pos\nthe,d\ntext,n\nends,v\n", "the,DT\ntext,NN\nends,VBZ\n", "word\nthe\ntext\nends\n"],
)
def test_the_word_text_does_not_make_a_table_of_words_one_of_texts(table, write):
    tagged = run("tag", write("w.csv", table), "-f", "slash").stdout
    assert re.sub("/[A-Z]+", "", tagged) == "the text ends\n"


def test_our_own_table_of_a_document_named_text_is_one_of_words(tmp_path):
    run("tag", "--text", "Dogs bark.", "-o", path := tmp_path / "a.xlsx")
    assert run("tag", path, "-f", "slash").stdout == "Dogs/NOUN bark/VERB ./PUNCT\n"
