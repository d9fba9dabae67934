"""What the benchmarks share: the data, a folder for trained models, and table printing."""

import argparse
import compileall
import os
import platform
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from numpy._core._multiarray_umath import __cpu_features__

import postagger
from postagger.corpus.spacing import rebuild_text

ROOT = Path(__file__).resolve().parent.parent
# 1.16 million words of text that does not repeat, and that no model here was trained on.
BROWN = "nltk_data/corpora/brown.zip"
COMMAND = [sys.executable, "-m", "postagger"]


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build" / "benchmarks", help="keeps trained models"
    )
    return parser


def first_words(sentences: list[postagger.Sentence], count: int) -> list[postagger.Sentence]:
    taken, total = [], 0
    for sentence in sentences:
        if total >= count:
            break
        taken.append(sentence)
        total += len(sentence)
    return taken


def sentence_texts(sentences: list[postagger.Sentence]) -> list[str]:
    return [each.text for each in rebuild_text(sentences)[1]]


def paragraphs(sentences: list[postagger.Sentence]) -> list[str]:
    texts = sentence_texts(sentences)
    return [" ".join(texts[at : at + 5]) for at in range(0, len(texts), 5)]


def pin_to_one_core() -> None:
    """Children inherit this. Where the system cannot pin, thread settings alone hold."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def run(command: list) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of the largest process."""
    # A small go-between starts it, since a child's peak would begin at this process's size.
    timer = (
        "import resource, subprocess, sys, time; t = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - t, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    printed = subprocess.check_output([sys.executable, "-c", timer, *map(str, command)], text=True)
    seconds, peak = map(float, printed.split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def seconds(work, *arguments, **options) -> float:
    """A lazy result is run to its end."""
    started = time.perf_counter()
    if isinstance(result := work(*arguments, **options), Iterator):
        deque(result, 0)
    return time.perf_counter() - started


def read_columns(tag, given) -> Iterator[dict[str, list[str]]]:
    """A column costs nothing until it is read."""
    return (sentence.columns for sentence in tag(given))


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def begin() -> None:
    # pip compiles what it installs, the peers included, but not an editable clone.
    compileall.compile_dir(Path(postagger.__file__).parent, quiet=1)
    python = platform.python_version()
    vnni = "with" if __cpu_features__.get("AVX512VNNI") else "without"
    print(f"postagger {postagger.__version__}, Python {python}, {platform.machine()} {vnni} VNNI")
