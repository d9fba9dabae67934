import json
import os
import subprocess

import pytest

from support import COMMAND, conllu, posix, rich_conllu, run


def test_each_output_format():
    def tag(*options):
        return run("tag", "--text", "Dogs don't fly.", *options).stdout

    assert tag() == "Dogs/NOUN do/AUX n't/PART fly/VERB ./PUNCT\n"
    assert tag("-c", "xpos", "-f", "tsv") == "Dogs\tNNS\ndo\tVBP\nn't\tRB\nfly\tVB\n.\t.\n\n"
    assert tag("-f", "conllu", "--columns", "upos").splitlines() == [
        "# newpar",
        "# sent_id = 1",
        "# text = Dogs don't fly.",
        "1\tDogs\t_\tNOUN\t_\t_\t_\t_\t_\t_",
        "2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_",
        "2\tdo\t_\tAUX\t_\t_\t_\t_\t_\t_",
        "3\tn't\t_\tPART\t_\t_\t_\t_\t_\t_",
        "4\tfly\t_\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "5\t.\t_\tPUNCT\t_\t_\t_\t_\t_\t_",
        "",
    ]
    word = json.loads(tag("-f", "jsonl", "--top-k", 3))["words"][2]
    alternatives, confidence = word.pop("alternatives"), word.pop("confidence")
    assert word == {
        "form": "n't",
        "start": 5,
        "end": 10,
        "upos": "PART",
        "xpos": "RB",
        "lemma": "not",
    }
    assert len(alternatives) == 3 and alternatives[0] == ["PART", confidence] and confidence > 0.9


@posix
def test_a_terminal_gets_colour_doubt_marks_and_no_control_codes(write, model_of):
    import pty

    reader, terminal = pty.openpty()
    path = write("c.conllu", conllu("the/_ \x1b[2Jzq/_ qzx/_"))
    command = [*COMMAND, "tag", path, "-f", "slash", "-m", model_of("most-frequent")]
    subprocess.run(command, stdout=terminal, check=True, env=os.environ | {"NO_COLOR": ""})
    shown = os.read(reader, 1000).decode()
    assert "the/\x1b[36mDET\x1b[0m \\x1b[2Jzq/" in shown and "?\x1b[0m" in shown


def test_lemmas_are_written_by_default_where_a_format_has_room(lemma_model):
    def tagged(*options):
        return run("tag", "-m", lemma_model, "--text", "The mice went.", *options).stdout

    assert tagged("-c", "lemma") == "The/the mice/mouse went/go ./.\n"
    assert "mice\tmouse\tNOUN\n" in tagged("-f", "tsv", "--columns", "lemma,upos")
    assert "\tmice\tmouse\tNOUN\t" in tagged("-f", "conllu")
    assert '"lemma":"mouse"' in tagged("-f", "jsonl")


@pytest.mark.parametrize(("options", "expected"), [([], "rat"), (["--columns=lemma"], "mouse")])
def test_retagging_keeps_lemmas_unless_they_are_named(options, expected, lemma_model, write):
    path = write("c.conllu", rich_conllu("The/X/_/_ mice/X/_/rat went/X/_/_"))
    rows = run("tag", "-m", lemma_model, path, *options).stdout.strip().split("\n")
    assert [row.split("\t")[2] for row in rows] == ["the", expected, "go"]


def test_lemmas_suit_the_tags_that_a_file_keeps(lemma_model, write):
    path = write("c.conllu", rich_conllu("The/DET/DT/_ leaves/VERB/VBZ/_ fall/VERB/VBP/_"))
    assert "\tleave\tVERB\t" in run("tag", "-m", lemma_model, path, "--columns=lemma").stdout
