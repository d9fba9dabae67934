"""Teach the bundled English model its lemmas, and which of its tags go together.

It comes after `segment_en.py`, since lemmas draw on the segmenter's list of words.
Usage: python models/lemmatise_en.py DATA_FOLDER MODEL OUTPUT
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from segment_en import GOLD
from steps import add_lemmas

import postagger
from postagger.model.file import open_model
from postagger.sentence import Sentence

# The tags of the forms that follow a lemma in `en-inflections.txt`: UPOS, XPOS and FEATS.
FORMS = {
    "noun": [("NOUN", "NNS", "Number=Plur")],
    "verb": [
        ("VERB", "VBD", "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"),
        ("VERB", "VBN", "Tense=Past|VerbForm=Part"),
    ],
}
FORMS["regular"] = [*FORMS["verb"], ("VERB", "VBG", "Tense=Pres|VerbForm=Part")]


def entry(kind: str, listed: str) -> list[str]:
    """A lemma and its forms. Those of a regular verb are made from the stem that is given."""
    if kind != "regular":
        return listed.split(":")
    lemma, stem = listed.split(":")
    return [lemma, f"{stem}ed", f"{stem}ed", f"{stem}ing"]


def inflections() -> Iterator[Sentence]:
    """Each listed form as a sentence of one word."""
    listed = Path(__file__).with_name("en-inflections.txt").read_text(encoding="utf-8")
    for kind, *entries in filter(
        None, (line.partition("#")[0].split() for line in listed.splitlines())
    ):
        for lemma, *forms in (entry(kind, each) for each in entries):
            for form, (upos, xpos, feats) in zip(forms, FORMS[kind], strict=True):
                columns = {"upos": [upos], "xpos": [xpos], "feats": [feats], "lemma": [lemma]}
                yield Sentence([form], columns)


def gold(data: Path, part: str) -> list[Sentence]:
    """GUM's FEATS follow other conventions than EWT's, so they are left out."""
    ewt, gum = (postagger.read_corpus(data / "ud" / name, part) for name in GOLD)
    for sentence in gum:
        del sentence.columns["feats"]
    return ewt + gum


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    data, source, output = map(Path, sys.argv[1:])
    train, dev = (gold(data, part) for part in ("train", "dev"))
    model = open_model(source)
    add_lemmas(model, [*train, *inflections()], dev)
    model.save(output)


if __name__ == "__main__":
    main()
