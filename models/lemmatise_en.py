"""Teach the bundled English model its lemmas, and which of its tags go together.

It comes after `segment_en.py`, since lemmas draw on the segmenter's list of words.
Usage: python models/lemmatise_en.py DATA_FOLDER MODEL OUTPUT
"""

import sys
from pathlib import Path

import postagger
from postagger.corpus.statistics import ambiguous_forms
from postagger.kinds import KINDS
from postagger.model.file import open_model
from postagger.model.training_words import TrainingWords
from postagger.settings import Settings
from postagger.training.calibration import calibrate
from postagger.training.fitting import fit_decoding
from postagger.training.job import Job


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    data, source, output = map(Path, sys.argv[1:])
    ewt, gum = data / "ud/en_ewt", data / "ud/en_gumopen"
    train = postagger.read_corpus(ewt, "train") + postagger.read_corpus(gum, "train")
    dev, model = postagger.read_corpus(ewt, "dev"), open_model(source)
    manifest = model.manifest

    ambiguous = {column: ambiguous_forms(train, column) for column in (*manifest.tags, "lemma")}
    flags = TrainingWords.of(dict.fromkeys(ambiguous["lemma"], 0), ambiguous)
    model.members |= flags.plus(model.training_words()).pack()
    manifest.agreement, manifest.derived, manifest.version = {}, [], postagger.__version__
    job = Job(KINDS[manifest.kind], Settings(), train, dev, manifest.tags, derived=["lemma"])
    fit_decoding(job, model)
    calibrate(model, dev, {})
    model.save(output)


if __name__ == "__main__":
    main()
