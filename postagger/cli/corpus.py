from pathlib import Path
from typing import Any

import click

import postagger
from postagger.cli import options
from postagger.cli.options import option, path

corpus = options.Group("corpus", help="Describe, convert, split and check corpora.")

output_format = option(
    "--format", "-f", "output_format", help="conllu (the default), tsv, slash or jsonl."
)


@corpus.command(epilog=options.CORPUS_HELP)
@options.corpus
@options.as_json
@options.reading
def stats(corpus: str, as_json: bool, **reading: Any) -> None:
    """Count sentences, words and tags.

    \b
    Example:
      postagger corpus stats nltk:treebank
    """
    from postagger.corpus.formats import ReadOptions
    from postagger.corpus.reading import read_parts
    from postagger.corpus.statistics import describe_corpus
    from postagger.report import terminal

    counts = describe_corpus(read_parts(corpus, ReadOptions(**reading)))
    (terminal.print_json if as_json else terminal.print_statistics)(counts)


@corpus.command(epilog=options.CORPUS_HELP)
@options.corpus
@path("--output", "-o", help="The new file. Standard output, if left out.")
@output_format
@options.comma_list("--columns", help="Columns to write, such as xpos.")
@options.reading
def convert(
    corpus: str,
    output: str | None,
    output_format: str | None,
    columns: list[str] | None,
    **reading: Any,
) -> None:
    """Write a corpus in another format.

    \b
    Example:
      postagger corpus convert nltk:treebank -o treebank.conllu
    """
    from postagger.corpus import converting
    from postagger.corpus.formats import ReadOptions

    converting.convert(corpus, output, output_format, columns, ReadOptions(**reading))


@corpus.command(epilog=options.CORPUS_HELP)
@options.corpus
@path("--output", "-o", metavar="FOLDER", required=True, help="A folder for the three files.")
@option("--dev", default=0.1, show_default=True, help="Share of sentences for the dev set.")
@option("--test", default=0.1, show_default=True, help="Share of sentences for the test set.")
@option("--seed", default=1, show_default=True, help="Seed of the choice.")
@output_format
@options.reading
def split(
    corpus: str,
    output: str,
    dev: float,
    test: float,
    seed: int,
    output_format: str | None,
    **reading: Any,
) -> None:
    """Cut a corpus into train, dev and test files.

    \b
    Example:
      postagger corpus split data/sample.conllu -o sample-split
    """
    from postagger.corpus.converting import split_corpus
    from postagger.corpus.formats import ReadOptions

    shares = {"dev": dev, "test": test}
    split_corpus(corpus, Path(output), shares, seed, output_format, ReadOptions(**reading))


@corpus.command(epilog=options.CORPUS_HELP)
@options.corpora
@option(
    "--top", type=options.COUNT, default=50, show_default=True, help="Words to list; 0 for all."
)
@options.column
@option("--kind", default="svm", show_default=True, help="The kind of model that judges.")
@option("--folds", type=click.IntRange(min=2), default=5, show_default=True, help="Folds to make.")
@options.config
@options.threads
@options.as_json
@options.reading
def audit(top: int, as_json: bool, **given: Any) -> None:
    """List the words whose tag in the corpus is most likely wrong.

    \b
    Example:
      postagger corpus audit treebank.conllu --top 100
    """
    from postagger.report import terminal

    suspects = postagger.audit(**given)[: top or None]
    if as_json:
        terminal.print_json({"suspects": [suspect._asdict() for suspect in suspects]})
    else:
        terminal.print_suspects(suspects)
