"""Run postagger and its peers side by side on one core, and print ratios beside accuracy."""

import gc
import importlib.util
import statistics
import sys

import peers
import work
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

import postagger

NEEDED = ("rustling", "pycrfsuite", "ufal", "spacy", "en_core_web_sm")
OURS, OURS_IN_FULL = "postagger, UPOS alone", "postagger, all columns"


def ours(model, columns):
    tagger = postagger.load(model, columns)
    return lambda sentences: [each.tags() for each in tagger.tag_words(sentences)]


def accuracy(tag, test) -> float:
    tagged = zip(tag([each.forms for each in test]), test, strict=True)
    pairs = [pair for tags, each in tagged for pair in zip(tags, each.tags("upos"), strict=True)]
    return 100 * statistics.mean(found == gold for found, gold in pairs)


def best_times(loaders, sentences) -> dict[str, float]:
    """Rounds alternate between taggers. Each run has a freshly loaded model and a cold cache."""
    times = {name: [] for name in loaders}
    for _ in range(10):
        for name, load in loaders.items():
            if sum(times[name]) < 20:
                tag = load()
                gc.collect()
                times[name].append(work.seconds(tag, sentences))
    return {name: min(each) for name, each in times.items()}


def draw(points, path) -> None:
    figure = Figure(figsize=(7.2, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        own = name in (OURS, OURS_IN_FULL)
        axes.plot(*point, "o", color="#d1495b" if own else "#52606d", markersize=10 if own else 7)
        axes.annotate(
            name,
            point,
            (0, -17 if name == OURS_IN_FULL else 8),
            textcoords="offset points",
            ha="center",
            weight="bold" if own else None,
        )
    axes.set(xscale="log", xlabel="Words per second on one core", ylabel="UPOS accuracy on EWT (%)")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.margins(0.2, 0.15)
    axes.grid(color="#e4e7eb")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = work.arguments(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--chart", help="draw accuracy against speed in this file")
    options = parser.parse_args()
    if missing := [name for name in NEEDED if importlib.util.find_spec(name) is None]:
        sys.exit(f"Missing {', '.join(missing)}. Run: {peers.INSTALL}")
    work.pin_to_one_core()
    work.begin()
    ewt, folder = options.data / "ud/en_ewt", options.work / "en_ewt"
    folder.mkdir(parents=True, exist_ok=True)
    train, test = (postagger.read_corpus(ewt, part) for part in ("train", "test"))
    sentences = work.first_words(work.brown(options.data), 1_000_000)
    loaders = {OURS: lambda: ours(options.model, ["upos"])}
    loaders[OURS_IN_FULL] = lambda: ours(options.model, None)
    loaders |= {name: lambda peer=peer: peer(train, folder) for name, peer in peers.PEERS.items()}

    scores = {name: accuracy(load(), test) for name, load in loaders.items()}
    gc.freeze()  # so that no tagger pays for collecting the benchmark's data, or a peer's library
    times, words = best_times(loaders, sentences), sum(map(len, sentences))
    work.table("Tagger", "EWT UPOS", "Words/s", "postagger is faster by")
    for name, taken in times.items():
        work.row(
            name, f"{scores[name]:.2f}", f"{words / taken:,.0f}", f"{taken / times[OURS]:.2f}x"
        )
    if options.chart:
        draw({name: (words / times[name], scores[name]) for name in times}, options.chart)

    work.table("Small input", "postagger", "spaCy", "postagger is faster by")
    hello = [*work.COMMAND, "tag", "-m", options.model, "--text", "Hello."]
    theirs = f"import spacy; {peers.SPACY_LOAD}('Hello.')"
    # spaCy imports torch if it is installed, which its own users need not have.
    for name, code in {
        "Cold process, one word": f"import sys; sys.modules['torch'] = None; {theirs}",
        "The same, where spaCy finds torch": theirs,
    }.items():
        rounds = [[work.run(c)[0] for c in (hello, [sys.executable, "-c", code])] for _ in range(9)]
        cold = list(map(min, *rounds))
        work.row(name, *(f"{s:.3f} s" for s in cold), f"{cold[1] / cold[0]:.1f}x")
    twenty = [each for each in sentences if len(each) == 20][:300]

    def median_time(name):
        tag = loaders[name]()
        tag(sentences[-1000:])
        return statistics.median(work.seconds(tag, [each]) for each in twenty)

    rounds = [[median_time(name) for name in (OURS, "spaCy en_core_web_sm")] for _ in range(5)]
    warm = list(map(min, *rounds))
    work.row(
        "Warm, one 20-word sentence",
        *(f"{1e3 * s:.2f} ms" for s in warm),
        f"{warm[1] / warm[0]:.1f}x",
    )


if __name__ == "__main__":
    main()
