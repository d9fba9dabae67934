import os
import signal
import subprocess
from functools import partial

import pytest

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
