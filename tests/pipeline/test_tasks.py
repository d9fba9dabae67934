import gzip
import json
import os

import pytest

from support import run


def test_offsets_count_a_cr_but_not_a_bom_in_any_locale():
    text = "Café  open.\r\n\r\nCome in."
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for data in (text.encode("utf-8-sig"), text.encode("utf-16"), gzip.compress(text.encode())):
        lines = run("tag", "-f", "jsonl", stdin=data, env=ascii_only).stdout.splitlines()
        words = [word for line in lines for word in json.loads(line)["words"]]
        assert [text[w["start"] : w["end"]] for w in words] == [
            "Café",
            "open",
            ".",
            "Come",
            "in",
            ".",
        ]


@pytest.mark.parametrize("layout", ["lines", "tokens"])
def test_line_layouts_stay_aligned(layout):
    lines = ["", "<unk> [bold] =1+1", " ", "Go . Go\u2028on\x0c.", "on " * 150_000, "", "end"]
    tagged = run("tag", "-i", layout, stdin="\n".join(lines)).stdout.split("\n")[:-1]
    written = ["".join(item.rpartition("/")[0] for item in line.split()) for line in tagged]
    assert written == ["".join(line.split()) for line in lines]


def test_empty_input_gives_nothing():
    done = run("tag")
    assert done.stdout == done.stderr == ""


def test_json_documents_keep_their_other_fields(write):
    path = write(
        "d.jsonl", '{"id":12345678901234567890.10,"body":"Hi there. Go!"}\n\n{"body":null}\n'
    )
    first, second = run("tag", path, "--text-field", "body").stdout.splitlines()
    assert first.startswith('{"id":12345678901234567890.10,"body":"Hi there. Go!","sentences":')
    assert json.loads(first)["sentences"][1]["words"][0]["start"] == 10
    assert json.loads(second) == {"body": None, "sentences": []}
    assert "line 1: this document has no 'text'" in run("tag", path, status=1).stderr


def test_nan_and_half_an_emoji_cost_no_document():
    lines = [r'{"text": "Hi \ud83d there"}', '{"text": NaN}', '{"text": "Go", "score": NaN}']
    documents = map(
        json.loads, run("tag", "-i", "jsonl", stdin="\n".join(lines)).stdout.splitlines()
    )
    forms = [[w["form"] for each in d["sentences"] for w in each["words"]] for d in documents]
    assert forms == [["Hi", "\ud83d", "there"], [], ["Go"]]


def test_a_word_on_each_line():
    text = "New  York\r\nsleeps\tVBZ\r\n\r\n\r\n<unk>\n"
    lines = run("tag", "-i", "words", "-f", "jsonl", stdin=text).stdout.splitlines()
    words = [
        [(w["form"], text[w["start"] : w["end"]]) for w in json.loads(x)["words"]] for x in lines
    ]
    assert words == [[("New York", "New  York"), ("sleeps", "sleeps")], [("<unk>", "<unk>")]]
    unbroken = run("tag", "-i", "words", stdin="We\ngo\n.\n)\n" * 60_000).stdout.splitlines()
    assert len(unbroken) == 60_000 and len(set(unbroken)) == 1
