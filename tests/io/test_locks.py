import subprocess
import sys

from support import posix

FORKING = """
import os, signal, threading, postagger
tagger = postagger.load()
def tag_for_ever():
    while True:
        list(tagger.tag("Dogs bark. " * 2000))
list(tagger.tag("Warm up."))
threading.Thread(target=tag_for_ever, daemon=True).start()
for _ in range(10):
    if (child := os.fork()) == 0:
        signal.alarm(20)
        os._exit(next(tagger.tag("Cats sleep")).tags() != ["NOUN", "VERB"])
    if os.waitpid(child, 0)[1]:
        os._exit(1)
os._exit(0)
"""


@posix
def test_a_child_can_tag_though_it_was_forked_while_a_thread_was_tagging():
    assert subprocess.run([sys.executable, "-c", FORKING]).returncode == 0
