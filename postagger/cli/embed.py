from pathlib import Path
from typing import Annotated

import typer

from postagger.cli import options
from postagger.errors import UsageError

embed = typer.Typer(help="Train and explore word vectors.", no_args_is_help=True)

Vectors = Annotated[
    str, typer.Argument(metavar="VECTORS", help="A word2vec, GloVe or fastText file, or a model.")
]
Count = Annotated[int, typer.Option("--count", "-n", min=1, help="How many words.")]
Limit = Annotated[int, typer.Option(min=1, help="Rows of a vector file to search.")]


@embed.command()
def train(
    inputs: Annotated[list[str], typer.Argument(metavar="TEXT...", help="Raw text or corpora.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Binary if named .bin, else text.")
    ],
    method: Annotated[str, typer.Option(help="word2vec or fasttext.")] = "word2vec",
    cbow: Annotated[bool, typer.Option("--cbow/--skip-gram", help="The objective.")] = False,
    size: Annotated[int, typer.Option(min=1, max=4096, help="Width of a vector.")] = 100,
    window: Annotated[int, typer.Option(min=1, help="Words of context on each side.")] = 2,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer words.")] = 2,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the text.")] = 5,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seed.")] = 1,
    threads: Annotated[int, typer.Option(min=1, help="Only one thread is repeatable.")] = 1,
    input_format: Annotated[
        str | None,
        typer.Option(
            "--input-format", "-i", help="A text layout or corpus format, if not detected."
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", "-m", help="Split raw text as this model does.")
    ] = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
) -> None:
    """Build word2vec or fastText vectors.

    \b
    Example:
      postagger embed train data/sample.txt -o sample.vec --method fasttext
    """
    from postagger.corpus.formats import ReadOptions
    from postagger.embeddings.building import VectorSettings, train_vectors

    settings = VectorSettings(method, cbow, size, window, min_count, epochs, seed, threads)
    train_vectors(
        inputs, output, settings, input_format, model, ReadOptions(None, encoding, fields)
    )


@embed.command()
def neighbors(
    vectors: Vectors,
    word: str,
    count: Count = 10,
    limit: Limit = 200_000,
    as_json: options.Json = False,
) -> None:
    """List the words nearest to a word.

    \b
    Example:
      postagger embed neighbors en river
    """
    _print_nearest(vectors, [word], [], count, limit, as_json)


@embed.command()
def analogy(
    vectors: Vectors,
    words: Annotated[list[str], typer.Argument(metavar="A B C", help="Finds A - B + C.")],
    count: Count = 5,
    limit: Limit = 200_000,
    as_json: options.Json = False,
) -> None:
    """Solve an analogy.

    \b
    Examples:
      postagger embed analogy glove.txt king man woman
      postagger embed analogy glove.txt "king - man + woman"
    """
    terms = words[0].split() if len(words) == 1 else words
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


@embed.command()
def plot(
    vectors: Vectors,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png or .svg file.")],
    words: Annotated[
        list[str] | None, typer.Argument(help="Words to show. The commonest, if left out.")
    ] = None,
    method: Annotated[str, typer.Option(help="pca or tsne.")] = "tsne",
    count: Count = 150,
    corpus: Annotated[
        str | None, typer.Option(help="Colour each word by its usual tag in this corpus.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", "-m", help="Colour by this model's tags.", show_default="VECTORS, or en"
        ),
    ] = None,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Draw words in two dimensions, coloured by tag.

    \b
    Examples:
      postagger embed plot en -o words.png
      postagger embed plot sample.vec --corpus data/sample.conllu --method pca -o words.svg
    """
    from postagger.embeddings import plotting

    plotting.plot_words(
        vectors, words or [], count, output, method, corpus, model, column, encoding
    )
