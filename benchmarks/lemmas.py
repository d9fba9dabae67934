"""Score lemmas beside UDPipe 1, and time what they add to tagging.

English uses `--model`. The other languages use the default models that `accuracy.py` leaves.
"""

import gc

import peers
import work

import postagger
from postagger.sentence import flat_labels

CORPORA = ("en_ewt", "fr_sequoia", "hu_szeged", "tr_imst", "wo_wtb")


def added_time(model, sentences) -> float:
    """As a share of the time for all other columns. Each run has a cold cache."""
    columns = postagger.load(model).columns
    choices = [column for column in columns if column != "lemma"], columns
    gc.freeze()
    rounds = [
        [
            work.seconds(work.read_columns, postagger.load(model, c).tag_words, sentences)
            for c in choices
        ]
        for _ in range(5)
    ]
    without, with_lemmas = map(min, *rounds, strict=True)
    return with_lemmas / without - 1


def main() -> None:
    parser = work.arguments(__doc__)
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    work.pin_to_one_core()
    work.begin()
    work.table("Corpus", "Lemmas", "Unseen words", "From raw text", "UDPipe 1", "Added time")
    for name in options.corpora:
        corpus, folder = options.data / "ud" / name, options.work / name
        model = options.model if name == "en_ewt" else folder / "bilstm.tagger"
        train, dev, test = (postagger.read_corpus(corpus, p) for p in ("train", "dev", "test"))
        ours = postagger.evaluate(test, model).columns["lemma"]
        raw = postagger.evaluate(test, model, raw=True).raw["lemma"]["f1"]
        folder.mkdir(parents=True, exist_ok=True)
        found = peers.udpipe_lemmas(train, dev, folder)([each.forms for each in test])
        pairs = zip(flat_labels(test, "lemma"), (x for each in found for x in each), strict=True)
        theirs = sum(gold == lemma for gold, lemma in pairs) / ours["words"]
        # On a treebank this small, few forms come twice, so the cache is of little help.
        timed = train + dev + test
        if name == "en_ewt":
            timed = work.first_words(postagger.read_corpus(options.data / work.BROWN), 1_000_000)
        added = added_time(model, [each.forms for each in timed])
        scores = ours["accuracy"], ours["unseen_accuracy"], raw, theirs
        work.row(name, *(f"{100 * each:.2f}" for each in scores), f"{added:.0%}")


if __name__ == "__main__":
    main()
