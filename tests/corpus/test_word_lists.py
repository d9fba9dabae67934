import json

import pandas as pd

from support import rich_conllu, run


def test_forms_and_lemmas_are_listed_by_frequency_and_tag(write, tmp_path):
    path = write(
        "c.conllu", rich_conllu("saw/NOUN/NN/saw", "sees/VERB/VBZ/see", *["saw/VERB/VBD/see"] * 2)
    )
    lines = run("corpus", "stats", path, "--words").stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[1:]] == [
        "2 VERB saw",
        "1 NOUN saw",
        "1 VERB sees",
    ]
    listed = json.loads(run("corpus", "stats", path, "--lemmas", "--top", 1, "--json").stdout)
    assert listed == {"words": [{"lemma": "see", "upos": "VERB", "count": 3}]}
    run("corpus", "stats", path, "--words", "-c", "xpos", "-o", tmp_path / "w.xlsx")
    assert pd.read_excel(tmp_path / "w.xlsx").values.tolist()[0] == ["saw", "VBD", 2]
    run("corpus", "stats", path, "--top", 3, status=2)
