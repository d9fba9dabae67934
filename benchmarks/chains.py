"""Time `hmm` and `crf` beside the taggers whose designs they follow, all trained on EWT."""

import gc
from functools import partial

import peers
import speed
import work

import postagger

RIVALS = {"hmm": ("NLTK's TnT", peers.nltk_tnt), "crf": ("python-crfsuite", peers.crfsuite)}


def main() -> None:
    options = work.arguments(__doc__).parse_args()
    work.pin_to_one_core()
    work.begin()
    ewt, folder = options.data / "ud/en_ewt", options.work / "en_ewt"
    folder.mkdir(parents=True, exist_ok=True)
    train, test = (postagger.read_corpus(ewt, part) for part in ("train", "test"))
    brown = work.first_words(postagger.read_corpus(options.data / work.BROWN), speed.WORDS)
    text = speed.Text([each.forms for each in brown], options.data / work.BROWN)
    gc.freeze()
    work.table("Tagger", "EWT UPOS", "Words/s", "postagger is faster by")
    for kind, (name, peer) in RIVALS.items():
        if not (path := folder / f"{kind}.tagger").exists():
            postagger.train(ewt, path, kind=kind, columns="upos")
        loaders = {f"`{kind}`": partial(speed.ours, path, None), name: partial(peer, train, folder)}
        timers = {name: partial(speed.cold_seconds, load) for name, load in loaders.items()}
        speeds = speed.median_speeds(timers, text)
        for name, load in loaders.items():
            score, ratio = speed.accuracy(load(), test), speeds[f"`{kind}`"] / speeds[name]
            work.row(name, f"{score:.2f}", f"{speeds[name]:,.0f}", f"{ratio:.2f}x")


if __name__ == "__main__":
    main()
