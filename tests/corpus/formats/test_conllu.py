import subprocess
import sys

import pytest

from postagger import PostaggerError, read_corpus
from postagger.corpus.converting import write_corpus
from support import FORMATS, PROSE, conllu, pairs, run


def test_ranges_and_empty_nodes_are_not_words(write):
    empty = "\t_" * 8 + "\n"
    text = conllu("de/ADP le/DET").replace("1\tde", f"0.1\tx{empty}1-2\tdu{empty}1\tde")
    (sentence,) = read_corpus(write("c.conllu", text))
    assert (pairs([sentence]), sentence.lines) == (["de/ADP le/DET"], [3, 4])


def test_conllu_plus_without_the_field_to_write_is_refused(write, tmp_path):
    sentences = read_corpus(write("plus", FORMATS["plus"].replace("XPOS", "X0POS")))
    with pytest.raises(PostaggerError, match="plus has no XPOS field"):
        write_corpus(sentences, tmp_path / "out", "conllu", ["xpos"])


def test_conllu_output_passes_the_official_validator(write, tmp_path):
    run(
        "tag",
        write("in.txt", PROSE + "\nIt’s\nhere,  (really)!"),
        "-o",
        output := tmp_path / "out.conllu",
    )
    lines = []
    for cells in (line.split("\t") for line in output.read_text(encoding="utf-8").splitlines()):
        if cells[0].isdigit():  # the validator wants a tree
            cells[6:8] = ("0", "root") if cells[0] == "1" else ("1", "dep")
        lines.append("\t".join(cells) + "\n")
    command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "2"]
    done = subprocess.run(
        [*command, write("tree.conllu", "".join(lines))], capture_output=True, text=True
    )
    assert "PASSED" in done.stderr, done.stderr


def test_retagging_changes_only_the_predicted_columns(write):
    original = (
        "# newdoc\n#odd  comment\n1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\tZ=1|A=2\n"
        "1\tIt\tit\t{}\tq\tB=1\t3\tnsubj\t3:x\t_\n2\t's\tbe\t{}\tq\t_\t3\tcop\t_\tnote\n"
        "2.1\tgap\t_\tX\t_\t_\t_\t_\t_\t_\n3\tred\tred\t{}\tq\t_\t0\troot\t_\t_\n\n"
    )
    tagged = run("tag", write("a.conllu", original.format(*"___")), "--columns", "upos").stdout
    assert tagged == original.format("PRON", "AUX", "ADJ")
    plus = "# global.columns = FORM MY:X UPOS\nI\ta\t{}\nran\tb\t{}\n\n"
    assert run("tag", "-i", "conllu", stdin=plus.format(*"__")).stdout == plus.format(
        "PRON", "VERB"
    )
