"""Convert a spaCy model's vectors to word2vec's binary format, most frequent word first.

Usage: python models/convert_vectors.py SPACY_MODEL_FOLDER OUTPUT.bin
"""

import sys
from pathlib import Path

from spacy.vocab import Vocab
from wordfreq import iter_wordlist


def main(model: str, output: str) -> None:
    vocab = Vocab().from_disk(Path(model, "vocab"))
    rows: dict[str, int] = {}
    for key, row in vocab.vectors.key2row.items():
        # The spellings of a word share one row, so lower case stands for them all.
        if (word := vocab.strings[key].lower()).split() == [word]:
            rows.setdefault(word, row)
    # wordfreq lists no punctuation or numbers. The keys, unlike the rows, run roughly by frequency.
    ranks = {word: 1.5 * place for place, word in enumerate(rows)}
    for place, word in enumerate(iter_wordlist("en")):
        if word in ranks:
            ranks[word] = min(ranks[word], place)
    words = sorted(ranks, key=ranks.__getitem__)
    matrix = vocab.vectors.data.astype("<f4")
    with open(output, "wb") as stream:
        stream.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        stream.writelines(f"{word} ".encode() + matrix[rows[word]].tobytes() for word in words)


if __name__ == "__main__":
    main(*sys.argv[1:])
