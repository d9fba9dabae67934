import json
import re

import pytest

import postagger
from postagger import Sentence
from support import conllu, run


def test_a_known_tag_stays_and_the_other_columns_follow_it(en):
    given = Sentence(["The", "leaves", "fell"], {"upos": ["MINE", "VERB", "_"]})
    (filled,) = en.fill_blanks([given])
    assert filled.tags("upos") == ["MINE", "VERB", "VERB"] and given.tags()[2] == "_"
    assert (filled[1].lemma, filled[1].confidence) == ("leave", 1) and filled[1].xpos != "NNS"
    (filled,) = en.fill_blanks([Sentence(["The", "leaves"], {"xpos": ["_", "VBZ"]})])
    assert filled.tags("upos")[1] in ("VERB", "AUX")


@pytest.mark.parametrize("kind", ["svm", "bilstm", "biscan"])
def test_a_known_tag_overrules_a_lexicon_and_leaves_other_words_alone(kind, model_of):
    tagger = postagger.load(model_of(kind), lexicon={"fog": ["NOUN"]})
    forms = ["The", "fog", "and", "the", "fog"]
    (filled,) = tagger.fill_blanks([Sentence(forms, {"upos": ["_", "VERB", "_", "_", "_"]})])
    plain = next(tagger.tag_words([forms])).tags()
    assert filled.tags() == [plain[0], "VERB", *plain[2:]]


def test_fill_blanks_in_conllu_with_alternatives_in_misc(write):
    path = write("a.conllu", conllu("Time/VERB flies/_"))
    first, second = run("tag", path, "--fill-blanks", "--top-k", 2).stdout.splitlines()[:2]
    assert first.split("\t")[3] == "VERB" and first.endswith(
        "Confidence=1.0000|Alternatives=VERB:1.00"
    )
    assert second.split("\t")[3] != "_" and second.split("Alternatives=")[1].count(":") == 2
    run("tag", "--text", "Go", "--fill-blanks", status=2)


def test_the_column_that_the_input_has_begun_is_the_one_that_is_written(write):
    done = run(
        "tag", write("a.tsv", "Dogs\tNNP\nbark\t\nnow\trb\n"), "--fill-blanks", "-f", "slash"
    )
    assert (
        re.fullmatch(r"Dogs/NNP bark/[A-Z]+ now/rb\n", done.stdout) and "xpos 'rb'" in done.stderr
    )


def test_json_lines_keep_their_fields_and_offsets(write):
    first = run("tag", write("a.jsonl", '{"id": 7, "stars": 5, "text": "We go."}\n')).stdout
    again = json.loads(run("tag", write("b.jsonl", first), "--fill-blanks").stdout)
    assert (again["id"], again["stars"], again["text"], again["words"][2]["start"]) == (
        7,
        5,
        "We go.",
        5,
    )
    listed = write("c.jsonl", '{"tokens": ["Go"], "ner_tags": ["O"]}\n')
    assert json.loads(run("tag", listed).stdout)["words"][0]["ner_tags"] == "O"
