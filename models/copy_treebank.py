"""Copy a treebank's three parts into a folder.

Usage: python models/copy_treebank.py ud:NAME@RELEASE FOLDER
"""

import sys
from pathlib import Path

import postagger
from postagger.corpus.converting import write_corpus

if len(sys.argv) != 3:
    sys.exit(__doc__)
name, folder = sys.argv[1], Path(sys.argv[2])
parts = {part: postagger.read_corpus(name, part) for part in ("train", "dev", "test")}
folder.mkdir(parents=True)
for part, sentences in parts.items():
    write_corpus(sentences, folder / f"{folder.name}-ud-{part}.conllu", "conllu", ["upos"])
