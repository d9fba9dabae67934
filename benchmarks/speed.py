"""Run postagger and its peers side by side on one core, and print ratios beside accuracy."""

import gc
import gzip
import importlib.util
import statistics
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import peers
import work
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

import postagger

NEEDED = ("rustling", "pycrfsuite", "ufal", "spacy", "en_core_web_sm")
OURS, OURS_IN_FULL = "postagger, UPOS alone", "postagger, all columns"
FASTEST_PEER, SPACY = "rustling", "spaCy en_core_web_sm"
PARTS = ("fastest", "all", "small")
WORDS, ROUNDS, MOST_SECONDS = 1_000_000, 7, 40


class Text(NamedTuple):
    """The same words, cut into sentences and as a file of raw text."""

    sentences: list[list[str]]
    path: Path


def texts(data: Path, folder: Path, model: str) -> dict[str, Text]:
    brown = work.first_words(postagger.read_corpus(data / work.BROWN), WORDS)
    paragraphs, tagger = {"Brown": work.paragraphs(brown)}, postagger.load(model)
    sentences = {"Brown": brown}
    for name in ("Fiction", "Science"):
        with gzip.open(data / f"text/{name.lower()}.txt.gz", "rt", encoding="utf-8") as stream:
            paragraphs[name] = stream.read().splitlines()
        sentences[name] = [s for each in tagger.split_documents(paragraphs[name]) for s in each]
    found = {}
    for name, lines in paragraphs.items():
        (path := folder / f"{name}.txt").write_text("\n\n".join(lines), encoding="utf-8")
        found[name] = Text([each.forms for each in sentences[name]], path)
    return found


def ours(model, columns, read=postagger.Sentence.tags):
    tagger = postagger.load(model, columns)
    return lambda sentences: list(map(read, tagger.tag_words(sentences)))


def ours_in_full(model):
    """To read `columns` is to work them all out."""
    return ours(model, None, lambda sentence: sentence.columns["upos"])


def accuracy(tag, test) -> float:
    tagged = zip(tag([each.forms for each in test]), test, strict=True)
    pairs = [pair for tags, each in tagged for pair in zip(tags, each.tags("upos"), strict=True)]
    return 100 * statistics.mean(found == gold for found, gold in pairs)


def cold_seconds(load, text: Text) -> float:
    """With a freshly loaded model, whose cache is empty."""
    tag = load()
    gc.collect()
    return work.seconds(tag, text.sentences)


def median_speeds(timers, text: Text) -> dict[str, float]:
    """Words a second. The taggers take turns, and a slow one sits out the later rounds."""
    times = {name: [] for name in timers}
    for _ in range(ROUNDS):
        for name, timer in timers.items():
            if sum(times[name]) < MOST_SECONDS:
                times[name].append(timer(text))
    words = sum(map(len, text.sentences))
    return {name: words / statistics.median(each) for name, each in times.items()}


def against_the_fastest(model, load_peer, corpora: dict[str, Text]) -> None:
    command = [*work.COMMAND, "tag", "-m", model, "--threads", "1"]
    loaders = {
        FASTEST_PEER: load_peer,
        '`load(columns=["upos"]).tag_words`': partial(ours, model, ["upos"]),
        "`load().tag_words`, reading UPOS": partial(ours, model, None),
        "The same, reading every column": partial(ours_in_full, model),
    }
    timers = {name: partial(cold_seconds, load) for name, load in loaders.items()}
    timers["`postagger tag` on raw text"] = lambda text: work.run([*command, text.path])[0]
    measured = [median_speeds(timers, text) for text in corpora.values()]
    work.table(f"Words/s, and times {FASTEST_PEER}'s", *corpora)
    for name in timers:
        work.row(name, *(f"{s[name]:,.0f}, {s[name] / s[FASTEST_PEER]:.2f}x" for s in measured))


def against_all(loaders, test, text: Text, chart: str | None) -> None:
    scores = {name: accuracy(load(), test) for name, load in loaders.items()}
    gc.freeze()  # so that no tagger pays for collecting a peer's library
    speeds = median_speeds({n: partial(cold_seconds, load) for n, load in loaders.items()}, text)
    work.table("Tagger", "EWT UPOS", "Words/s", "postagger is faster by")
    for name, speed in speeds.items():
        work.row(name, f"{scores[name]:.2f}", f"{speed:,.0f}", f"{speeds[OURS] / speed:.2f}x")
    if chart:
        draw({name: (speeds[name], scores[name]) for name in speeds}, chart)


def small_inputs(model, loaders, sentences) -> None:
    work.table("Small input", "postagger", "spaCy", "postagger is faster by")

    def compare(name, our_timer, their_timer):
        rounds = [(our_timer(), their_timer()) for _ in range(ROUNDS)]
        own, other = map(statistics.median, zip(*rounds, strict=True))
        work.row(name, f"{1e3 * own:,.2f} ms", f"{1e3 * other:,.2f} ms", f"{other / own:.1f}x")

    def process(*command):
        return lambda: work.run(list(command))[0]

    hello = process(*work.COMMAND, "tag", "-m", model, "--text", "Hello.")
    theirs = f"import spacy; {peers.SPACY_LOAD}('Hello.')"
    # spaCy imports torch if it is installed, which its own users need not have.
    without_torch = f"import sys; sys.modules['torch'] = None; {theirs}"
    compare("Cold process, one word", hello, process(sys.executable, "-c", without_torch))
    compare("The same, where spaCy finds torch", hello, process(sys.executable, "-c", theirs))

    twenty = [each for each in sentences if len(each) == 20][:300]

    def one_sentence(name, warm_up):
        tag = loaders[name]()
        tag(warm_up)
        return statistics.median(work.seconds(tag, [each]) for each in twenty)

    for name, warm_up in {
        "A 20-word sentence, after 1,000 others": sentences[-1000:],
        "The same, where all its words have come before": twenty,
    }.items():
        compare(name, *(partial(one_sentence, each, warm_up) for each in (OURS, SPACY)))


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
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    if missing := [name for name in NEEDED if importlib.util.find_spec(name) is None]:
        sys.exit(f"Missing {', '.join(missing)}. Run: {peers.INSTALL}")
    work.pin_to_one_core()
    work.begin()
    ewt, folder = options.data / "ud/en_ewt", options.work / "en_ewt"
    folder.mkdir(parents=True, exist_ok=True)
    train, test = (postagger.read_corpus(ewt, part) for part in ("train", "test"))
    corpora, model = texts(options.data, options.work, options.model), options.model
    loaders = {OURS: partial(ours, model, ["upos"]), OURS_IN_FULL: partial(ours_in_full, model)}
    loaders |= {name: partial(peer, train, folder) for name, peer in peers.PEERS.items()}

    gc.freeze()  # so that no tagger pays for collecting the benchmark's data
    if "fastest" in options.only:
        against_the_fastest(model, loaders[FASTEST_PEER], corpora)
    if "all" in options.only:
        against_all(loaders, test, corpora["Brown"], options.chart)
    if "small" in options.only:
        small_inputs(model, loaders, corpora["Brown"].sentences)


if __name__ == "__main__":
    main()
