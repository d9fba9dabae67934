import pytest
from udtools import udeval

import postagger
from postagger.corpus.converting import write_corpus
from postagger.corpus.spacing import rebuild_text


@pytest.mark.parametrize("treebank", ["en_ewt", "fr_sequoia", "tr_imst", "vi_vtb", None])
def test_raw_scores_equal_the_official_ones(treebank, request, sample, tmp_path):
    gold, train = sample[60:], sample[:12]
    if treebank:
        dev = postagger.read_corpus(request.getfixturevalue("public_data") / "ud" / treebank, "dev")
        gold, train = dev[:200], dev[200:300]
    tagger = postagger.train(train, kind="most-frequent")
    ours = postagger.evaluate(gold, tagger, raw=True).raw
    loaded = []
    for sentences in (gold, list(tagger.tag(rebuild_text(gold)[0]))):
        write_corpus(sentences, path := tmp_path / "out.conllu", "conllu", ["upos"])
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        for cells in (cells for cells in rows if cells[0].isdigit()):
            cells[6:9] = "0" if cells[0] == "1" else "1", "dep", "_"
        path.write_text(
            "".join("\t".join(r) + "\n" for r in rows if "." not in r[0]), encoding="utf-8"
        )
        loaded.append(udeval.load_conllu_file(str(path)))
    official = udeval.evaluate(*loaded)
    assert ours["words"]["f1"] < 1
    for key, name in {
        "tokens": "Tokens",
        "words": "Words",
        "sentences": "Sentences",
        "upos": "UPOS",
    }.items():
        assert ours[key]["f1"] == pytest.approx(official[name].f1)
