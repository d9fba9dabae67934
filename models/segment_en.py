"""Train the bundled English model's segmenter, and pack it with a model's other members.

Usage: python models/segment_en.py DATA_FOLDER MODEL OUTPUT
"""

import gzip
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from steps import replace_segmenter

import postagger
from postagger.model.file import open_model
from postagger.sentence import Sentence
from postagger.text.segmenter.segmenter import Segmenter
from postagger.training.segmenter.learning import fit_segmenter
from postagger.training.segmenter.unlabelled import HeldOut

GOLD = ("en_ewt", "en_gumopen")
# The dev and test sentences of these are taken out of the text, wherever it has them.
SCORED = (*GOLD, "en_lines", "en_partut")
# A fifth of each of these is kept out of training, for `benchmarks/splitting.py` to read.
GENRES = ("fiction", "science", "legal", "technical", "informal")
OTHER_TEXTS = ("wikipedia", "wikinews", "news", "speeches", "verse_drama")
# Lines are dealt out in long runs, so that most of a book or an article falls on one side.
RUNS, PARTS, KEPT_OUT = 40, 5, 2


def paragraphs(data: Path, name: str, *, kept_out: bool = False) -> Iterator[str]:
    with gzip.open(data / "text" / f"{name}.txt.gz", "rt", encoding="utf-8") as stream:
        lines = stream.readlines()
    for number, line in enumerate(lines):
        if (name in GENRES and number * RUNS // len(lines) % PARTS == KEPT_OUT) == kept_out:
            yield line.strip()


def treebanks(data: Path, names: tuple[str, ...], *parts: str) -> list[Sentence]:
    files = (data.glob(f"ud/{name}/*-{part}.conllu*") for name in names for part in parts)
    return [each for file in chain(*files) for each in postagger.read_corpus(file)]


def abbreviations() -> list[str]:
    listed = Path(__file__).with_name("en-abbreviations.txt").read_text(encoding="utf-8")
    return [word for line in listed.splitlines() for word in line.partition("#")[0].split()]


def english_segmenter(data: Path) -> Segmenter:
    held_out = HeldOut(treebanks(data, SCORED, "dev", "test"))
    lines = chain.from_iterable(paragraphs(data, name) for name in (*GENRES, *OTHER_TEXTS))
    text = chain.from_iterable(map(held_out.around, lines))
    return fit_segmenter(treebanks(data, GOLD, "train"), text, abbreviations())


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    data, source, output = map(Path, sys.argv[1:])
    model = open_model(source)
    replace_segmenter(model, english_segmenter(data))
    model.save(output)


if __name__ == "__main__":
    main()
