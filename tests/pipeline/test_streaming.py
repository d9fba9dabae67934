import subprocess
import sys
import threading

import pytest

from support import COMMAND, PROSE, conllu, run


@pytest.mark.parametrize("before", [1, 1500], ids=["one process", "workers"])
def test_a_bad_file_in_a_folder_costs_only_its_own_output(before, write, tmp_path):
    write("in/a.txt", PROSE * before)
    write("in/b.txt", b"caf\xe9")
    write("in/c.jsonl", '{"text": "Fine."}\n{"text": 7}\n')
    write("in/d.txt", "Cats sleep.")
    old = write("out/b.txt", "old")
    errors = run(
        "tag", tmp_path / "in", "-o", old.parent, "--overwrite", "--threads", 2, status=1
    ).stderr
    assert "b.txt, line 1" in errors and "c.jsonl, line 2" in errors and "2 of the files" in errors
    assert sorted(path.name for path in old.parent.iterdir()) == ["a.txt", "b.txt", "d.txt"]
    assert old.read_text() == "old" and (old.parent / "d.txt").read_text().startswith("Cats/NOUN")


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


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory in Linux's units")
def test_many_alternatives_take_flat_memory(write):
    command = [*COMMAND, "tag", write("a.txt", PROSE * 15), "-c", "feats", "-f", "jsonl"]
    # A process inherits its parent's peak, so a small one stands between it and the tests.
    measuring = (
        "import resource, subprocess, sys;"
        "process = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE);"
        "print(sum(map(len, process.stdout)), process.wait());"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    printed = subprocess.check_output([sys.executable, "-c", measuring, *command, "--top-k=1000"])
    written, status, kilobytes = map(int, printed.split())
    assert status == 0 and written > 200e6 and kilobytes < 300_000
