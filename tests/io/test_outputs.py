import os
import signal
import subprocess
import time
from functools import partial

import pytest

from postagger.io.outputs import replace_file
from support import COMMAND, PROSE, SAMPLE, posix, run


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
    ("call", "taken"),
    [
        ("tag gold.txt -f conllu -o ./", "gold.conllu"),
        ("corpus split c.conllu -o .", "test.conllu"),
        ("train c.conllu --kind nb", "model.tagger"),
        ("compare c.conllu --kinds nb --keep . --threads 1", "nb.tagger"),
    ],
)
def test_a_name_that_was_not_typed_is_replaced_only_on_request(
    call, taken, write, model_of, tmp_path
):
    write("gold.txt", "Dogs bark.")
    write("c.conllu", SAMPLE.read_bytes())
    path = write(taken, old := model_of("most-frequent").read_bytes())
    assert "--overwrite" in run(*call.split(), cwd=tmp_path, status=1).stderr
    assert path.read_bytes() == old and len(list(tmp_path.iterdir())) == 3
    run(*call.split(), "--overwrite", cwd=tmp_path)
    assert path.read_bytes() != old


@pytest.mark.parametrize(
    "call",
    [
        "tag t.txt -m input -o input",
        "tag t.txt --lexicon input -o link",
        "embed train t.txt -m input -o input",
        "embed train input -o link",
        "train c.conllu --from input -o input",
        "train c.conllu --teacher input --unlabelled t.txt -o link",
        "evaluate c.conllu -m input --report input",
        "compare c.conllu -m input --report link",
        "corpus convert c.conllu --tag-map input -o input",
    ],
)
def test_nothing_that_is_read_is_an_output(call, write, model_of, tmp_path):
    write("t.txt", "Dogs bark.")
    write("c.conllu", SAMPLE.read_bytes())
    old = b"dog NOUN" if "lexicon" in call else model_of("cnn").read_bytes()
    os.link(path := write("input", old), tmp_path / "link")
    assert "is an input too" in run(*call.split(), cwd=tmp_path, status=1).stderr
    assert path.read_bytes() == old


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_stream_that_appends_keeps_what_it_had(name, write):
    log = write("log.txt", "old\n")
    with log.open("a") as stream:
        subprocess.run([*COMMAND, "tag", "--text", "Hi", "-o", name], stdout=stream, check=True)
    assert log.read_text() == "old\nHi/INTJ\n"


@posix
def test_a_draft_is_never_more_readable_than_its_target(write, tmp_path):
    (target := write("secret.txt", "old")).chmod(0o600)
    with replace_file(target) as stream:
        stream.write(b"new")
        assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600, 0o600]
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


@posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_leaves_no_draft(name, tmp_path):
    number = signal.Signals[name]
    with subprocess.Popen(
        [*COMMAND, "tag", "-o", tmp_path / "out.txt"],
        stdin=subprocess.PIPE,
        preexec_fn=partial(signal.signal, number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(PROSE.encode() * 100)
        while not list(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "call",
    [
        f"evaluate {SAMPLE.name} --report r.png",
        f"corpus convert {SAMPLE.name} -o c.ods",
        f"train {SAMPLE.name} -o m.tagger.gz",
        "tag --text Hi -f slash -o out.conllu",
    ],
)
def test_a_name_never_promises_another_format(call, write, tmp_path):
    write(SAMPLE.name, SAMPLE.read_bytes())
    assert "is named as a" in run(*call.split(), cwd=tmp_path, status=2).stderr
    assert len(list(tmp_path.iterdir())) == 1


def test_a_zst_name_gets_zstandard(tmp_path):
    run("tag", "--text", "Hi", "-o", path := tmp_path / "out.txt.zst")
    assert path.read_bytes().startswith(b"\x28\xb5\x2f\xfd")
    assert run("tag", path, "-i", "tokens").stdout.startswith("Hi/INTJ/")


@posix
def test_a_report_is_written_though_nobody_reads_the_table(tmp_path):
    command = [*COMMAND, "evaluate", SAMPLE, "--report", report := tmp_path / "r.html"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
    assert "</html>" in report.read_text("utf-8")
    run("tag", "--text", "Hi", "-o", tmp_path / "out.txt", preexec_fn=partial(os.close, 1))
    assert (tmp_path / "out.txt").read_text() == "Hi/INTJ\n"
