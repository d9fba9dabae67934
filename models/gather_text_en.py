"""Split all the plain text into words, and list each distinct sentence once, the hardest first.

Usage: python models/gather_text_en.py DATA_FOLDER MOST_WORDS OUTPUT
"""

import gzip
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from segment_en import SCORED, treebanks
from steps import save_hardest

import postagger
from postagger.sentence import Sentence
from postagger.training.segmenter.unlabelled import HeldOut


def sentences(data: Path) -> Iterator[Sentence]:
    """The bundled model splits them, since the teacher's own segmenter knows only the gold."""
    tagger, held_out = postagger.load(), HeldOut(treebanks(data, SCORED, "dev", "test"))
    for path in sorted(data.glob("text/*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as stream:
            text = "\n".join(chain.from_iterable(map(held_out.around, map(str.strip, stream))))
        layout = "tokens" if ".tokens." in path.name else "paragraphs"
        yield from tagger.split_documents([text], layout)[0]


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    data, most_words, output = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    save_hardest(sentences(data), postagger.load(columns=["xpos"]), most_words, output)


if __name__ == "__main__":
    main()
