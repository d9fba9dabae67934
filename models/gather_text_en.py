"""Split all the plain text into words, and list each distinct sentence once, the hardest first.

Usage: python models/gather_text_en.py DATA_FOLDER MOST_WORDS OUTPUT
"""

import gzip
import random
import sys
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path

from segment_en import SCORED, treebanks

import postagger
from postagger.training.segmenter.unlabelled import HeldOut

LONGEST_SENTENCE = 100


def sentences(data: Path) -> Iterator[str]:
    """The bundled model splits them, since the teacher's own segmenter knows only the gold."""
    tagger, held_out = postagger.load(), HeldOut(treebanks(data, SCORED, "dev", "test"))
    for path in sorted(data.glob("text/*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as stream:
            text = "\n".join(chain.from_iterable(map(held_out.around, map(str.strip, stream))))
        layout = "tokens" if ".tokens." in path.name else "paragraphs"
        for each in tagger.split_documents([text], layout)[0]:
            if 0 < len(each) <= LONGEST_SENTENCE:
                yield " ".join(each.forms)


def hardest_first(lines: list[str]) -> list[str]:
    """By the bundled model's doubt for each word, since the teacher's time goes by words."""
    rng, tagger = random.Random(1), postagger.load(columns=["xpos"])
    # Chance keeps some plain sentences in, and the extra words keep fragments from coming first.
    doubts = {
        line: (len(each) - sum(each.confidence)) / (len(each) + 4) * rng.lognormvariate(0, 0.6)
        for line, each in zip(lines, tagger.tag_words(map(str.split, lines)), strict=True)
    }
    return sorted(lines, key=doubts.__getitem__, reverse=True)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    data, most_words, output = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    lines = hardest_first(list(dict.fromkeys(sentences(data))))
    kept = bisect_right(list(accumulate(len(line.split()) for line in lines)), most_words)
    output.write_text("".join(f"{line}\n" for line in lines[:kept]), encoding="utf-8")


if __name__ == "__main__":
    main()
