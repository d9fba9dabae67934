from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from postagger.cli import options
from postagger.cli.options import POSITIVE, path
from postagger.errors import UsageError

embed = options.Group("embed", help="Train and explore word vectors.")

_VECTORS_HELP = "VECTORS is a word2vec, GloVe or fastText file, or a model."
option = partial(options.option, show_default=True)
vectors = click.argument("vectors", type=options.FILE)
count = partial(option, "--count", "-n", type=POSITIVE, help="How many words.")
limit = option("--limit", type=POSITIVE, default=200_000, help="Rows of a vector file to search.")


@embed.command(epilog="TEXT is raw text or a corpus.")
@click.argument("inputs", metavar="TEXT...", type=options.FILE, nargs=-1, required=True)
@path("--output", "-o", required=True, help="Binary if named .bin, else text.")
@option("--method", default="word2vec", help="word2vec or fasttext.")
@option("--cbow/--skip-gram", default=False, help="The objective.")
@option("--size", type=click.IntRange(1, 4096), default=100, help="Width of a vector.")
@option("--window", type=POSITIVE, default=2, help="Words of context on each side.")
@option("--min-count", type=POSITIVE, default=2, help="Leave out rarer words.")
@option("--epochs", type=POSITIVE, default=5, help="Passes over the text.")
@option("--seed", type=click.IntRange(0, 2**31 - 1), default=1, help="Seed.")
@option("--threads", type=POSITIVE, default=1, help="Only one thread is repeatable.")
@option("--input-format", "-i", help="A text layout or corpus format, if not detected.")
@path("--model", "-m", metavar="MODEL", help="Split raw text as this model does.")
@options.encoding
@options.fields
def train(
    inputs: tuple[str, ...],
    output: str,
    input_format: str | None,
    model: str | None,
    encoding: str,
    fields: str | None,
    **settings: Any,
) -> None:
    """Build word2vec or fastText vectors.

    \b
    Example:
      postagger embed train data/sample.txt -o sample.vec --method fasttext
    """
    from postagger.corpus.formats import ReadOptions
    from postagger.embeddings.building import VectorSettings, train_vectors

    reading = ReadOptions(None, encoding, fields)
    train_vectors(inputs, output, VectorSettings(**settings), input_format, model, reading)


@embed.command(epilog=_VECTORS_HELP)
@vectors
@click.argument("word")
@count(default=10)
@limit
@options.as_json
def neighbors(vectors: str, word: str, **given: Any) -> None:
    """List the words nearest to a word.

    \b
    Example:
      postagger embed neighbors en river
    """
    _print_nearest(vectors, [word], [], **given)


@embed.command(epilog=_VECTORS_HELP)
@vectors
@click.argument("words", metavar="A B C", nargs=-1, required=True)
@count(default=5)
@limit
@options.as_json
def analogy(vectors: str, words: Sequence[str], **given: Any) -> None:
    """Solve an analogy: find A - B + C.

    \b
    Examples:
      postagger embed analogy glove.txt king man woman
      postagger embed analogy glove.txt "king - man + woman"
    """
    terms = words[0].split() if len(words) == 1 else list(words)
    if terms[1::2] in (["-", "+"], ["+", "-"]):
        terms = terms[::2] if terms[1] == "-" else terms[:1] + terms[:1:-2]
    if len(terms) != 3:
        raise UsageError("An analogy takes three words, as in: king man woman")
    _print_nearest(vectors, terms[::2], terms[1:2], **given)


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


@embed.command(epilog=_VECTORS_HELP)
@vectors
@click.argument("words", nargs=-1)
@path("--output", "-o", required=True, help="A .png or .svg file.")
@option("--method", default="tsne", help="pca or tsne.")
@count(default=150)
@path("--corpus", metavar="CORPUS", help="Colour each word by its usual tag in this corpus.")
@path("--model", "-m", metavar="MODEL", help="Colour by its tags.  [default: VECTORS, or en]")
@options.column
@options.encoding
def plot(**given: Any) -> None:
    """Draw WORDS, or the commonest ones, coloured by tag.

    \b
    Examples:
      postagger embed plot en -o words.png
      postagger embed plot sample.vec --corpus data/sample.conllu --method pca -o words.svg
    """
    from postagger.embeddings import plotting

    plotting.plot_words(**given)
