import json

import postagger
from postagger import Sentence
from support import SAMPLE, run


def test_convert_split_and_stats_keep_every_word(tmp_path, sample):
    run("corpus", "convert", SAMPLE, "-o", tmp_path / "c.tsv.gz")
    run("corpus", "split", tmp_path / "c.tsv.gz", "-o", tmp_path / "parts", "--test", 0.2)
    counts = json.loads(run("corpus", "stats", tmp_path / "parts", "--json").stdout)
    assert counts["parts"]["test"]["sentences"] == round(0.2 * len(sample))
    found = map(Sentence.bare, postagger.read_corpus(tmp_path / "parts"))
    assert sorted(map(repr, found)) == sorted(map(repr, sample))
    assert "exists" in run("corpus", "split", SAMPLE, "-o", tmp_path / "parts", status=1).stderr
