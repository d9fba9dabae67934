import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from postagger.io.workers import Worker, WorkerDiedError
from support import PROSE, posix, run


def test_more_workers_give_the_same_bytes(write):
    path = write("big.txt", "".join(f"{PROSE}\nItem {n} follows.\n\n" for n in range(250)))
    one, three = (run("tag", path, "-f", "conllu", "--threads", n).stdout for n in (1, 3))
    assert one == three and one.count("follows\t") == 250


def test_a_worker_that_dies_in_the_middle_of_a_result_is_an_error():
    # The worker's results go out on a copy of its standard output, which is its first free number.
    half_a_result = "import os; os.write(3, (10**6).to_bytes(8) + b'half'); os._exit(1)"
    with closing(Worker()) as worker, pytest.raises(WorkerDiedError):
        worker.submit(exec, half_a_result).result(60)


@posix
def test_a_busy_worker_ends_with_its_parent():
    script = """
import time
from postagger.io.workers import Worker
Worker().submit(exec, "import sys, time; print('busy', file=sys.stderr); time.sleep(100)")
time.sleep(100)
"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline() == b"busy\n"
        os.kill(parent.pid, signal.SIGKILL)
        started = time.monotonic()
        parent.stderr.read()  # the worker holds this pipe open for as long as it lives
    assert time.monotonic() - started < 50
