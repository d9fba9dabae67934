"""Train with default settings on each corpus, and score its test set beside python-crfsuite."""

import peers
import work
from speed import accuracy

import postagger

CORPORA = (
    "en_ewt",
    "fr_sequoia",
    "hu_szeged",
    "tr_imst",
    "vi_vtb",
    "wo_wtb",
    "zh_gsdsimp",
    "conll2000",
)


def main() -> None:
    parser = work.arguments(__doc__)
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    parser.add_argument("--threads", default="2")
    options = parser.parse_args()
    work.begin()
    work.table(
        *("Corpus", "UPOS", "crfsuite UPOS", "XPOS", "Chunk F1", "ECE"),
        *("Raw: words", "Raw: sentences", "Raw: UPOS", "Train s", "Train MB"),
    )
    for name in options.corpora:
        source = corpus = options.data / "ud" / name
        if name == "conll2000":
            source = corpus = options.data / "nltk_data/corpora/conll2000.zip"
        elif name == "zh_gsdsimp":  # its dev file stands in for the train file
            source = corpus / "zh_gsdsimp-ud-dev.conllu.gz"
        (folder := options.work / name).mkdir(parents=True, exist_ok=True)
        model = folder / "bilstm.tagger"
        command = [*work.COMMAND, "train", source, "-o", model, "--overwrite"]
        taken, peak = work.run([*command, "--threads", options.threads])
        gold = postagger.evaluate(corpus, model).columns
        raw = postagger.evaluate(corpus, model, raw=True).raw
        crf = "–"
        if "upos" in gold:
            tag = peers.crfsuite(postagger.read_corpus(source, "train"), folder)
            crf = f"{accuracy(tag, postagger.read_corpus(corpus, 'test')):.2f}"

        def show(scores, key, measure):
            return f"{100 * scores[key][measure]:.2f}" if key in scores else "–"

        work.row(
            *(name, show(gold, "upos", "accuracy"), crf, show(gold, "xpos", "accuracy")),
            *(show(gold, "chunk", "span_f1"), show(gold, "upos", "calibration_error")),
            *(show(raw, key, "f1") for key in ("words", "sentences", "upos")),
            *(f"{taken:.0f}", f"{peak:.0f}"),
        )


if __name__ == "__main__":
    main()
