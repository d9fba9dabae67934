import gc
import gzip
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from conftest import COMMAND, ROOT, SAMPLE, conllu, run

import postagger

PROSE = (ROOT / "data" / "sample.txt").read_text(encoding="utf-8")
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal or signals")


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
    assert word == {"form": "n't", "start": 5, "end": 10, "upos": "PART", "xpos": "RB"}
    assert len(alternatives) == 3 and alternatives[0] == ["PART", confidence] and confidence > 0.9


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


def test_many_files_into_a_folder(write, tmp_path):
    write("in/a.txt", "Dogs bark.")
    write("in/sub/b.txt.gz", gzip.compress(b"Cats sleep."))
    write("in/empty.txt", "")
    run("tag", tmp_path / "in", "-f", "tsv", "-o", f"{tmp_path}/out/")
    firsts = [
        (tmp_path / "out" / name).read_text()[:9] for name in ("a.tsv", "sub/b.tsv", "empty.tsv")
    ]
    assert firsts == ["Dogs\tNOUN", "Cats\tNOUN", ""]
    assert "an input too" in run("tag", tmp_path / "in", "-o", tmp_path / "in", status=1).stderr
    clash = write("in/a.md", "More.")
    assert "output for" in run("tag", clash.parent, "-o", tmp_path / "out", status=1).stderr


@pytest.mark.parametrize("before", [1, 1500], ids=["one process", "workers"])
def test_a_bad_file_in_a_folder_costs_only_its_own_output(before, write, tmp_path):
    write("in/a.txt", PROSE * before)
    write("in/b.txt", b"caf\xe9")
    write("in/c.jsonl", '{"text": "Fine."}\n{"text": 7}\n')
    write("in/d.txt", "Cats sleep.")
    old = write("out/b.txt", "old")
    errors = run("tag", tmp_path / "in", "-o", old.parent, "--threads", 2, status=1).stderr
    assert "b.txt, line 1" in errors and "c.jsonl, line 2" in errors and "2 of the files" in errors
    assert sorted(path.name for path in old.parent.iterdir()) == ["a.txt", "b.txt", "d.txt"]
    assert old.read_text() == "old" and (old.parent / "d.txt").read_text().startswith("Cats/NOUN")


def test_json_documents_keep_their_other_fields(write):
    path = write(
        "d.jsonl", '{"id":12345678901234567890.10,"body":"Hi there. Go!"}\n\n{"body":null}\n'
    )
    first, second = run("tag", path, "--text-field", "body").stdout.splitlines()
    assert first.startswith('{"id":12345678901234567890.10,"body":"Hi there. Go!","sentences":')
    assert json.loads(first)["sentences"][1]["words"][0]["start"] == 10
    assert json.loads(second) == {"body": None, "sentences": []}
    assert "line 1: this document has no 'text'" in run("tag", path, status=1).stderr


def test_a_failed_run_leaves_the_old_output_whole(write, tmp_path):
    output, bad = write("out.txt", "old"), write("bad.txt", PROSE.encode() * 50 + b"caf\xe9")
    assert "--encoding" in run("tag", bad, "-o", output, status=1).stderr
    assert "is an input too" in run("tag", output, "-o", output, status=1).stderr
    assert output.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@posix
@pytest.mark.parametrize("command", [["tag", "-i", "conllu"], ["train", "--kind", "nb"]], ids=str)
def test_a_full_disk_leaves_the_old_file_whole(command, write, model_of, tmp_path):
    import resource

    output = write("out", old := model_of("most-frequent").read_bytes())
    fill_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
    done = run(*command, SAMPLE, "-o", output, status=1, preexec_fn=fill_disk)
    assert f"Cannot write {output}" in done.stderr
    assert output.read_bytes() == old and list(tmp_path.iterdir()) == [output]


@posix
def test_ctrl_c_is_quiet_and_leaves_the_old_output_whole(write, tmp_path):
    output = write("out.txt", "old")
    with subprocess.Popen(
        [*COMMAND, "tag", "-o", output, "--threads", "2"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(PROSE.encode() * 1500)  # long enough for the workers to start
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert process.communicate(timeout=60)[1].strip() == b""
    assert process.returncode == 128 + signal.SIGINT
    assert output.read_text() == "old" and list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize(
    "options", [["-f", "xml"], ["-o", "out.csv"], ["-i", "pdf"], ["-c", "chunk"], ["--nope"]]
)
def test_bad_usage_exits_with_2(options):
    run("tag", "--text", "Hi", *options, status=2)


def test_more_workers_give_the_same_bytes(write):
    path = write("big.txt", "".join(f"{PROSE}\nItem {n} follows.\n\n" for n in range(250)))
    one, three = (run("tag", path, "-f", "conllu", "--threads", n).stdout for n in (1, 3))
    assert one == three and one.count("follows\t") == 250


def test_a_closed_pipe_is_quiet(write):
    command = [*COMMAND, "tag", write("big.txt", PROSE * 100)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"The/DET")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("layout", "text"), [("tokens", "Hi\n"), ("text", "Hi\n\n"), ("conllu", conllu("Hi/_"))]
)
def test_a_slow_pipe_is_answered_at_once(layout, text):
    command = [*COMMAND, "tag", "-i", layout, "-f", "slash"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        (watchdog := threading.Timer(60, process.kill)).start()
        for _ in range(2):
            process.stdin.write(text.encode())
            assert process.stdout.readline() == b"Hi/INTJ\n"
        watchdog.cancel()


@posix
def test_a_terminal_gets_colour_doubt_marks_and_no_control_codes(write, model_of):
    import pty

    reader, terminal = pty.openpty()
    path = write("c.conllu", conllu("the/_ \x1b[2Jzq/_ qzx/_"))
    command = [*COMMAND, "tag", path, "-f", "slash", "-m", model_of("most-frequent")]
    subprocess.run(command, stdout=terminal, check=True, env=os.environ | {"NO_COLOR": ""})
    shown = os.read(reader, 1000).decode()
    assert "the/\x1b[36mDET\x1b[0m \\x1b[2Jzq/" in shown and "?\x1b[0m" in shown


@pytest.mark.parametrize(
    ("arguments", "banned"),
    [
        (["tag", "--text", "Hi."], {"torch", "sklearn", "gensim", "nltk", "scipy", "onnx"}),
        (["--help"], {"numpy", "onnxruntime", "rich"}),
    ],
)
def test_nothing_heavy_is_imported(arguments, banned):
    log = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported and not imported & banned


def test_tagging_leaves_no_telemetry_in_the_home_folder(tmp_path):
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("ORT", "XDG"))
    }
    run("tag", "--text", "Hi.", env=kept | {"HOME": str(tmp_path)})
    assert list(tmp_path.iterdir()) == []


def test_version_and_completion():
    assert run("--version").stdout == f"postagger {postagger.__version__}\n"
    asked = {
        "_POSTAGGER_COMPLETE": "bash_complete",
        "COMP_WORDS": "postagger ev",
        "COMP_CWORD": "1",
    }
    assert run(env=os.environ | asked).stdout.split() == ["plain,evaluate"]
    assert "_POSTAGGER_COMPLETE" in run("--show-completion", "zsh").stdout


def test_threads_share_a_tagger(en):
    shared, paragraphs = postagger.load(), PROSE.split("\n\n")
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: list(shared.tag(text)), paragraphs))
    assert found == [list(en.tag(text)) for text in paragraphs]


def test_a_column_is_the_same_whatever_others_are_loaded(en):
    together = list(en.tag(PROSE))
    for column in en.columns:
        alone = postagger.load(columns=[column]).tag(PROSE)
        assert [each.tags() for each in alone] == [each.tags(column) for each in together]


def test_tagging_leaves_nothing_for_the_cycle_collector(en):
    """The command collects seldom, so a cycle among arrays would make memory grow."""
    list(en.tag("Warm up."))
    gc.collect()
    gc.disable()
    try:
        list(en.tag("Zorblax isn't flimming, www.example.com says."))
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_the_wrong_kind_of_argument_is_explained(en):
    with pytest.raises(TypeError, match="lists of words"):
        list(en.tag_words(["a", "cat"]))
    with pytest.raises(TypeError, match="tag_documents"):
        en.tag(["One text.", "Another."])
