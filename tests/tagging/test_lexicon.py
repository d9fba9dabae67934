import json

from support import run


def test_a_lexicon_restricts_the_choice(write):
    lexicon = write("terms.txt", "# our terms\nrun\tNOUN\nFast X INTJ NNP\n")
    line = run(
        "tag", "--text", "They Run fast", "--lexicon", lexicon, "-f", "jsonl", "--top-k", 2
    ).stdout
    words = json.loads(line)["words"]
    assert [word["upos"] for word in words[:2]] == ["PRON", "NOUN"] and words[2]["upos"] not in (
        "X",
        "INTJ",
    )
    assert words[1]["alternatives"] == [["NOUN", 1]]
    bad = write("bad.txt", "ok NOUN\nrun NUON\n")
    assert "line 2: the model has no tag 'NUON'" in run("tag", "--lexicon", bad, status=1).stderr
