import csv
import io
import json

import openpyxl
import pandas as pd
import pytest

import postagger
from postagger import PostaggerError
from postagger.io import spreadsheets
from postagger.pipeline.plan import TagRequest, tag_files
from support import run

HEADER = [
    "document",
    "sentence",
    "word",
    "form",
    "upos",
    "xpos",
    "lemma",
    "start",
    "end",
    "confidence",
]
RISKY = ["=1+1", "+A1", "-A1", "@SUM(A1)", "'=x"]
HARMLESS = ['"', ",", "café", "-", "--", "-5", "-LRB-", "007", "a;b"]


def test_csv_reads_right_by_default_and_holds_no_formula(write, tmp_path):
    path = write("in.txt", f"{' '.join(HARMLESS)}\n{' '.join(RISKY)}\n")
    run("tag", path, "-i", "tokens", "-o", out := tmp_path / "out.csv")
    words = pd.read_csv(out)
    assert list(words.columns) == HEADER and out.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(words.form) == HARMLESS + [f"'{each}" for each in RISKY]
    assert list(words.word[-5:]) == [1, 2, 3, 4, 5] and set(words.document) == {str(path)}
    assert [each.forms for each in postagger.read_corpus(out)] == [HARMLESS, RISKY]


def test_a_workbook_has_words_as_text_and_numbers_as_numbers(tmp_path):
    text = " ".join(HARMLESS + RISKY)
    run("tag", "--text", text, "-i", "tokens", "-o", out := tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(out).active.iter_rows()
    assert [cell.value for cell in header] == HEADER
    assert [(row[3].value, row[3].data_type) for row in rows] == [(w, "s") for w in text.split()]
    assert [text[row[7].value : row[8].value] for row in rows] == text.split()


def test_more_rows_than_a_sheet_holds_cost_no_earlier_file(write, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MOST_ROWS", 4)
    earlier = write("out.xlsx", "earlier")
    with pytest.raises(PostaggerError, match="A sheet holds 4 rows"):
        tag_files(TagRequest(text="One two three four", output=str(earlier)))
    assert earlier.read_text() == "earlier" and len(list(earlier.parent.iterdir())) == 1


def test_several_files_into_one_output_keep_their_source(write):
    paths = [str(write(name, "\n\nDogs bark. Go.")) for name in ("a.txt", "b.txt")]
    rows = csv.DictReader(io.StringIO(run("tag", *paths, "-f", "csv").stdout.lstrip("\ufeff")))
    places = dict.fromkeys((row["document"], row["sentence"]) for row in rows)
    assert list(places) == [(path, number) for path in paths for number in "12"]
    lines = run("tag", *paths, "-f", "jsonl").stdout.splitlines()
    assert [json.loads(line)["document"] for line in lines] == sorted(paths * 2)
    lines = run("tag", *paths, "-f", "conllu").stdout.splitlines()
    assert [x for x in lines if "newdoc" in x] == [f"# newdoc id = {path}" for path in paths]


GLOSSED = 'ref,word,gloss,pos\nT1,Time,"a|b\nc",VERB\nT1,flies,=fly,\nT2,Go,go,\n'


def test_a_table_of_words_keeps_its_other_fields(write):
    path = write("g.csv", GLOSSED)
    words = pd.read_csv(io.StringIO(run("tag", path, "--fill-blanks").stdout))
    assert list(words.gloss) == ["a|b\nc", "'=fly", "go"] and list(words.ref) == ["T1", "T1", "T2"]
    assert list(words.sentence) == [1, 1, 2] and words.upos[0] == words.upos[2] == "VERB"
    assert "gloss=a\\pb c" in run("tag", path, "-f", "conllu").stdout
    assert run("tag", path, "-f", "tsv").stdout.startswith("form\tupos\tref\tgloss\nTime\t")
    assert (
        run("tag", write("bare.csv", "word\nGo\n\nStop\n"), "-f", "slash").stdout.count("\n") == 2
    )


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_our_own_table_comes_through_a_second_run_unchanged(suffix, write, tmp_path):
    source = write("r.csv", "id,label,text\n1,pos,Dogs bark. We =go.\n2,neg,No cats.\n")
    first, second = (tmp_path / f"{name}.{suffix}" for name in "ab")
    run("tag", source, "-o", first)
    run("tag", first, "--fill-blanks", "-o", second)
    read = pd.read_csv if suffix == "csv" else pd.read_excel
    before, after = (read(path, dtype=str) for path in (first, second))
    assert before.equals(after)
