from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from postagger.cli import options
from postagger.errors import UsageError

app = Typer(name="embed", help="Train and explore word vectors.", add_completion=False)


def _positive(help: str, *names: str) -> Any:
    return Option(*names, metavar="N", min=1, help=help)


Vectors = Annotated[
    str, Argument(metavar="VECTORS", help="A word2vec, GloVe or fastText file, or a model.")
]
Count = Annotated[int, _positive("How many words.", "--count", "-n")]
Limit = Annotated[int, _positive("How many of the first rows to search.")]


@app.command()
def train(
    inputs: Annotated[list[str], Argument(metavar="TEXT", help="Raw text, or a corpus.")],
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="Binary if named .bin, else text.")
    ],
    method: Annotated[str, Option(metavar="NAME", help="word2vec or fasttext.")] = "word2vec",
    cbow: Annotated[bool, Option("--cbow/--skip-gram", help="The objective.")] = False,
    size: Annotated[int, Option(metavar="N", min=1, max=4096, help="Width of a vector.")] = 100,
    window: Annotated[int, _positive("Words of context on each side.")] = 2,
    min_count: Annotated[int, _positive("Leave out rarer words.")] = 2,
    epochs: Annotated[
        int, Option(metavar="N", min=0, help="Passes over the text; 0 suits its size.")
    ] = 0,
    seed: Annotated[int, Option(metavar="N", min=0, max=2**31 - 1, help="Seed.")] = 1,
    threads: Annotated[int, _positive("Only one thread is repeatable.")] = 1,
    input_format: Annotated[
        str | None,
        Option(
            "--input-format",
            "-i",
            metavar="NAME",
            help="A text layout or corpus format, if not detected.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="Split raw text as this model does."),
    ] = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
) -> None:
    """Build word2vec or fastText vectors.

    Example:
      postagger embed train data/sample.txt -o sample.vec --method fasttext
    """
    from postagger.corpus.formats import ReadOptions
    from postagger.embeddings.building import VectorSettings, train_vectors

    settings = VectorSettings(method, cbow, size, window, min_count, epochs, seed, threads)
    train_vectors(
        inputs, output, settings, input_format, model, ReadOptions(None, encoding, fields)
    )


@app.command()
def neighbors(
    vectors: Vectors,
    word: Annotated[str, Argument(metavar="WORD")],
    count: Count = 10,
    limit: Limit = 200_000,
    as_json: options.AsJson = False,
) -> None:
    """List the words nearest to a word.

    Example:
      postagger embed neighbors en river
    """
    _print_nearest(vectors, [word], [], count, limit, as_json)


@app.command()
def analogy(
    vectors: Vectors,
    words: Annotated[list[str], Argument(metavar="WORDS", help="A, B and C.")],
    count: Count = 5,
    limit: Limit = 200_000,
    as_json: options.AsJson = False,
) -> None:
    """Solve an analogy: find A - B + C.

    Examples:
      postagger embed analogy glove.txt king man woman
      postagger embed analogy glove.txt "king - man + woman"
    """
    terms = words[0].split() if len(words) == 1 else list(words)
    if terms[1::2] in (["-", "+"], ["+", "-"]):
        terms = terms[::2] if terms[1] == "-" else terms[:1] + terms[:1:-2]
    if len(terms) != 3:
        raise UsageError("An analogy takes three words, as in: king man woman")
    _print_nearest(vectors, terms[::2], terms[1:2], count, limit, as_json)


def _print_nearest(
    vectors: str, plus: list[str], minus: list[str], count: int, limit: int, as_json: bool
) -> None:
    from postagger.embeddings.exploring import nearest
    from postagger.forms import printable
    from postagger.report.terminal import print_json

    found = nearest(vectors, plus, minus, count, limit)
    if as_json:
        print_json([{"word": word, "cosine": cosine} for word, cosine in found])
    else:
        print("\n".join(f"{printable(word)}\t{cosine:.3f}" for word, cosine in found))


@app.command()
def plot(
    context: Context,
    vectors: Vectors,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="A .png or .svg file.")],
    words: Annotated[list[str] | None, Argument(metavar="WORD")] = None,
    method: Annotated[str, Option(metavar="NAME", help="pca or tsne.")] = "tsne",
    count: Annotated[
        int | None, _positive("How many words. Default: 150.", "--count", "-n")
    ] = None,
    corpus: Annotated[
        str | None,
        Option(
            "--corpus", metavar="CORPUS", help="Colour each word by its usual tag in this corpus."
        ),
    ] = None,
    model: Annotated[
        str | None,
        Option(
            "--model", "-m", metavar="MODEL", help="Colour by its tags. Default: VECTORS, or en."
        ),
    ] = None,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Draw the WORDs, or the commonest ones, coloured by tag.

    Examples:
      postagger embed plot en -o words.png
      postagger embed plot sample.vec --corpus data/sample.conllu --method pca -o words.svg
    """
    from postagger.embeddings import plotting

    context.params["words"] = words or ()
    plotting.plot_words(**context.params)
