"""Score candidates for the bundled English model. They are chosen on the mean UPOS of the dev sets.

Usage: python models/score_en.py DATA_FOLDER dev|test MODEL...
"""

import statistics
import sys
from pathlib import Path

from segment_en import SCORED, treebanks

import postagger
from postagger.sentence import Sentence, flat_labels


def accuracies(tagger: postagger.Tagger, gold: list[Sentence]) -> dict[str, float]:
    scores = {}
    for column, tags in tagger.predict_all(gold).items():
        pairs = zip(flat_labels(gold, column), tags, strict=True)
        if right := [label == tag for label, tag in pairs if label is not None]:
            scores[column] = 100 * sum(right) / len(right)
    return scores


def report(data: Path, part: str, model: str) -> float:
    """Print a model's scores, and return its mean UPOS."""
    tagger = postagger.load(model)
    sets = {name: gold for name in SCORED if (gold := treebanks(data, (name,), part))}
    scores = {name: accuracies(tagger, gold) for name, gold in sets.items()}
    upos = {name: each["upos"] for name, each in scores.items()}
    # The other treebanks have their own conventions for the other columns.
    ewt = {f"en_ewt {c}": score for c, score in scores["en_ewt"].items() if c != "upos"}
    shown = {"mean UPOS": statistics.mean(upos.values()), **upos, **ewt}
    print(f"{model}:", ", ".join(f"{name} {score:.2f}" for name, score in shown.items()))
    return shown["mean UPOS"]


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    for model in sys.argv[3:]:
        report(Path(sys.argv[1]), sys.argv[2], model)


if __name__ == "__main__":
    main()
