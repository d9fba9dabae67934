"""Time every way of calling postagger, on one sentence, a thousand words and a million."""

import filecmp
import gc
import html
import json
import random
from functools import partial
from html.parser import HTMLParser

import numpy as np
import peers
import work

import postagger
from postagger.corpus.converting import write_corpus
from postagger.corpus.formats import WRITERS
from postagger.embeddings.reading import read_vectors
from postagger.io.spreadsheets import write_table
from postagger.text.markup import EXTRACTORS

SIZES = (1, 1_000, 1_000_000)
CORPORA = ("conllu", "tsv", "slash", "csv", "vertical", "trees")
ROUNDS = 3
PARTS = ("cores", "commands", "library", "scoring", "training", "vectors")


def write_inputs(sentences, folder):
    """The same words in every layout and corpus format, with Brown's own tags."""
    folder.mkdir(parents=True, exist_ok=True)
    texts, paragraphs = work.sentence_texts(sentences), work.paragraphs(sentences)
    escape = {"(": "-LRB-", ")": "-RRB-"}

    def marked(text):
        return html.escape(text, quote=False).replace(" of ", " <i>of</i> ")

    def tree(sentence):
        pairs = zip(sentence.tags(), sentence.forms, strict=True)
        leaves = " ".join(f"[{tag} {form}]" for tag, form in pairs).translate(str.maketrans(escape))
        return f"(S {leaves.translate(str.maketrans('[]', '()'))})"

    for name, lines in {
        "text": [paragraph + "\n" for paragraph in paragraphs],
        "paragraphs": paragraphs,
        "lines": texts,
        "tokens": [" ".join(each.forms) for each in sentences],
        "words": ["\n".join(each.forms) + "\n" for each in sentences],
        "xml": ["<text>", *(f"<p>{marked(text)}</p>" for text in paragraphs), "</text>"],
        "html": [f"<p>{marked(text)}" for text in paragraphs],
        "markdown": [
            text.replace(" of ", " *of* ").replace("`", "'") + "\n" for text in paragraphs
        ],
        "jsonl": [json.dumps({"id": n, "text": text}) for n, text in enumerate(paragraphs)],
        "trees": [tree(each) for each in sentences if not set("[]") & set("".join(each.forms))],
    }.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    for name in CORPORA[:-1]:
        write_corpus(sentences, folder / name, name, ["xpos"])
    for name in ("texts.csv", "texts.xlsx"):
        write_table(folder / name, [("id", "text"), *enumerate(paragraphs)])
    return folder


def cells(times, counts):
    *small, large = times
    return [*(f"{1e3 * each:,.1f} ms" for each in small), f"{counts[-1] / large:,.0f}"]


def commands(model, folders, counts, others):
    work.table("Whole process", "1 sentence", "1,000 words", "Words/s on a million", "Peak MB")
    pairs = [("tokens", output) for output in WRITERS]
    layouts = ("text", "words", "tsv", "csv", "vertical", "texts.csv", "texts.xlsx", *EXTRACTORS)
    pairs += [(layout, "slash") for layout in layouts]
    pairs += [("text", "csv"), ("text", "vertical"), ("xml", "vertical")]
    pairs += [("conllu", "conllu"), ("jsonl", "jsonl")]
    cases = [(f"`tag -i {i} -f {f}`", model, i, f) for i, f in pairs]
    cases += [(f"`tag -i tokens`, {path.stem}", path, "tokens", "slash") for path in others]
    runs = {name: [[] for _ in folders] for name, *_ in cases}
    # The cases take turns, since a shared machine's speed drifts. A slow one runs only once.
    for name, path, layout, output in cases * ROUNDS:
        command = [*work.COMMAND, "tag", "-m", path, "-f", output, "--threads", "1"]
        command += ["-i", layout.removeprefix("texts.")]
        for own, folder in zip(runs[name], folders, strict=True):
            if not own or own[0][0] < 30:
                own.append(work.run([*command, folder / layout]))
    for name, by_size in runs.items():
        best = list(map(min, by_size))
        work.row(name, *cells([taken for taken, _ in best], counts), f"{best[-1][1]:.0f}")


def libraries(folder, words):
    """What the libraries of the slowest formats take on their own."""
    from markdown_it import MarkdownIt
    from python_calamine import CalamineWorkbook
    from xlsxwriter import Workbook

    def write_sheet():
        with Workbook(folder / "timed.xlsx", {"constant_memory": True}) as workbook:
            sheet = workbook.add_worksheet()
            for n in range(words):
                sheet.write_row(n, 0, ("a", n, 1, "word", "NOUN", "NN", "word", n, n, 0.987654))

    def read_sheet():
        CalamineWorkbook.from_path(folder / "texts.xlsx").get_sheet_by_index(
            0, load_merged_cells=False
        ).to_python()

    page, markdown = ((folder / name).read_text("utf-8") for name in ("html", "markdown"))
    work.table("A library alone", "Seconds for the million words")
    work.row("`html.parser`", f"{work.seconds(HTMLParser().feed, page):.2f}")
    work.row("markdown-it-py", f"{work.seconds(MarkdownIt().render, markdown):.2f}")
    work.row("python-calamine", f"{work.seconds(read_sheet):.2f}")
    work.row("XlsxWriter", f"{work.seconds(write_sheet):.2f}")


def library(model, folders, counts, others):
    work.table("From Python, cold cache", "1 sentence", "1,000 words", "Words/s on a million")
    words = [
        [line.split() for line in (f / "tokens").read_text("utf-8").splitlines()] for f in folders
    ]
    texts = [(folder / "text").read_text("utf-8") for folder in folders]
    gc.freeze()

    def timed(name, model, method, inputs, columns=("upos",)):
        times = []
        for given in inputs:
            tagged = getattr(postagger.load(model, columns), method)
            times.append(work.seconds(work.read_columns, tagged, given))
        work.row(name, *cells(times, counts))

    timed("`tag_words`", model, "tag_words", words)
    timed("`tag_words`, every column", model, "tag_words", words, None)
    timed("`tag`", model, "tag", texts)
    for path in others:
        timed(f"`tag_words`, {path.stem}", path, "tag_words", words)
    for name in CORPORA:
        times = [work.seconds(postagger.read_corpus, f / name, format=name) for f in folders]
        work.row(f"`read_corpus`, {name}", *cells(times, counts))
    return words[-1]


def scoring(model, folders, counts):
    """The model's own tags stand in for gold ones, which Brown lacks in its tag sets."""
    work.table("Scoring every column", "1 sentence", "1,000 words", "Words/s on a million")
    golds = [folder / "tagged.conllu" for folder in folders]
    for gold in golds:
        work.run(
            [*work.COMMAND, "tag", "-m", model, "-i", "lines", gold.parent / "lines", "-o", gold]
        )
    for flags in ([], ["--raw"]):
        command = [*work.COMMAND, "evaluate", "-m", model, *flags]
        times = [work.run([*command, gold])[0] for gold in golds]
        work.row(f"`{' '.join(['evaluate', *flags])}`, whole process", *cells(times, counts))
    times = [work.seconds(postagger.evaluate, gold, model) for gold in golds]
    work.row("`postagger.evaluate`", *cells(times, counts))


def training(data, small, folder):
    corpora = {
        "1,000 words": small,
        "EWT, 0.2 million": data / "ud/en_ewt",
        "Brown, 1.2 million": data / work.BROWN,
    }
    work.table("`train`, whole process", *corpora)
    for options in ("--kind bilstm --epochs 2", "--kind nb"):
        command = [*work.COMMAND, "train", *options.split(), "-o", folder / "timed.tagger"]
        runs = [work.run([*command, corpus]) for corpus in corpora.values()]
        work.row(f"`{options}`", *(f"{taken:.0f} s, {peak:,.0f} MB" for taken, peak in runs))


def vectors(folder):
    from gensim.models import KeyedVectors

    made = KeyedVectors(100)
    made.add_vectors(
        [f"w{n}" for n in range(100_000)], np.random.default_rng(0).random((100_000, 100))
    )
    work.table("Loading 100,000 vectors of size 100", "postagger", "gensim")
    for name, binary in (("text", False), ("binary", True)):
        made.save_word2vec_format(path := str(folder / f"vectors.{name}"), binary=binary)
        readers = read_vectors, partial(KeyedVectors.load_word2vec_format, binary=binary)
        work.row(name, *(f"{work.seconds(read, path):.2f} s" for read in readers))


def cores(model, sentences, folder):
    """Ten million words: Brown in ten orders. One pass holds more forms than the cache does."""
    with (big := folder / "ten-million").open("w", encoding="utf-8") as stream:
        for seed in range(10):
            shuffled = random.Random(seed).sample(sentences, len(sentences))
            stream.writelines(" ".join(each.forms) + "\n" for each in shuffled)
    work.table("`tag -i tokens`, ten million words", "Seconds", "Peak MB of a process", "Speed-up")
    command = [*work.COMMAND, "tag", "-m", model, "-i", "tokens", big, "--threads"]
    rounds = [[work.run([*command, n, "-o", folder / f"out{n}"]) for n in (1, 2)] for _ in range(3)]
    best = list(map(min, *rounds, strict=True))
    for n, (taken, peak) in enumerate(best, 1):
        work.row(f"`--threads {n}`", f"{taken:.1f}", f"{peak:.0f}", f"{best[0][0] / taken:.2f}x")
    same = filecmp.cmp(folder / "out1", folder / "out2", shallow=False)
    print(f"\nThe outputs {'are the same' if same else 'DIFFER'}.")


def main() -> None:
    parser = work.arguments(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--also", nargs="*", type=work.Path, default=[], help="more models to time")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    work.begin()
    brown = postagger.read_corpus(options.data / work.BROWN)
    parts = [work.first_words(brown, size) for size in SIZES]
    folders = [write_inputs(part, options.work / f"input-{len(part)}") for part in parts]
    counts = [sum(map(len, part)) for part in parts]
    if "cores" in options.only:
        cores(options.model, parts[-1], options.work)
    del brown, parts
    work.pin_to_one_core()
    if "commands" in options.only:
        commands(options.model, folders, counts, options.also)
        libraries(folders[-1], counts[-1])
    if "library" in options.only:
        words = library(options.model, folders, counts, options.also)
        ewt = options.data / "ud/en_ewt"
        (folder := options.work / "en_ewt").mkdir(exist_ok=True)
        crf = peers.crfsuite(postagger.read_corpus(ewt, "train"), folder)
        work.row("python-crfsuite", "", "", f"{counts[-1] / work.seconds(crf, words):,.0f}")
    if "scoring" in options.only:
        scoring(options.model, folders, counts)
    if "training" in options.only:
        training(options.data, folders[1] / "conllu", options.work)
    if "vectors" in options.only:
        vectors(options.work)


if __name__ == "__main__":
    main()
