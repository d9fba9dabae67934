import json
import re

import pytest

import postagger
from postagger import Sentence
from postagger.sentence import filled_columns, flat_labels
from support import FORMATS, SAMPLE, conllu, run


def test_convert_split_and_stats_keep_every_word(tmp_path, sample):
    run("corpus", "convert", SAMPLE, "-o", tmp_path / "c.tsv.gz")
    run("corpus", "split", tmp_path / "c.tsv.gz", "-o", tmp_path / "parts", "--test", 0.2)
    counts = json.loads(run("corpus", "stats", tmp_path / "parts", "--json").stdout)
    assert counts["parts"]["test"]["sentences"] == round(0.2 * len(sample))
    found = map(Sentence.bare, postagger.read_corpus(tmp_path / "parts"))
    assert sorted(map(repr, found)) == sorted(map(repr, sample))
    assert "exists" in run("corpus", "split", SAMPLE, "-o", tmp_path / "parts", status=1).stderr


def test_columns_picks_what_conllu_holds(sample, write):
    path = write("c.conllu", run("corpus", "convert", SAMPLE, "--columns", "xpos").stdout)
    converted = postagger.read_corpus(path)
    assert filled_columns(converted) == ["xpos"]
    assert flat_labels(converted, "xpos") == flat_labels(sample, "xpos")


def test_each_part_of_a_conllu_plus_file_declares_its_fields(write, tmp_path):
    heading, _, body = FORMATS["plus"].partition("\n")
    path = write("c.conllup", f"{heading}\n" + f"{body}\n" * 10)
    run("corpus", "split", path, "-o", tmp_path / "parts")
    texts = [part.read_text("utf-8") for part in (tmp_path / "parts").iterdir()]
    assert len(texts) == 3 and all(t.startswith(heading) and t.count(heading) == 1 for t in texts)


@pytest.mark.parametrize("text", [FORMATS["tsv"], "# sent_id = 1\n" + conllu("{}/X")])
def test_a_split_has_each_sentence_id_once(text, write, tmp_path):
    for number in range(10):
        write(f"c/{number}", text.replace("{}", f"w{number}").replace("café", f"w{number}"))
    run("corpus", "split", tmp_path / "c", "-o", tmp_path / "parts")
    written = "".join(part.read_text("utf-8") for part in (tmp_path / "parts").iterdir())
    ids = re.findall("# sent_id = (.+)", written)
    assert len(set(ids)) == len(ids) == written.count("\n\n")
