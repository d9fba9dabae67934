from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

import postagger
from postagger.cli import options
from postagger.corpus.formats import WRITERS, ReadOptions
from postagger.errors import does_not_apply

app = Typer(name="corpus", help="Describe, convert, split and check corpora.", add_completion=False)

OutputFormat = Annotated[
    str | None,
    Option("--format", "-f", metavar="NAME", help=f"{', '.join(WRITERS)}. Default: conllu."),
]


@app.command()
@options.with_reading_options
def stats(
    corpus: options.Corpus,
    words: Annotated[bool, Option("--words", help="List the forms by frequency and tag.")] = False,
    lemmas: Annotated[bool, Option("--lemmas", help="List the lemmas in that way.")] = False,
    column: options.Column = None,
    top: Annotated[int, Option(metavar="N", min=0, help="Rows to list; 0 for all.")] = 0,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Save the list: .csv or .xlsx.")
    ] = None,
    as_json: options.AsJson = False,
    **reading: Any,
) -> None:
    """Count sentences, words and tags, or list the words.

    Examples:
      postagger corpus stats nltk:treebank
      postagger corpus stats tagged.conllu --lemmas -o lemmas.csv
    """
    from postagger.corpus.reading import read_parts
    from postagger.corpus.statistics import describe_corpus
    from postagger.corpus.word_lists import word_list
    from postagger.io.spreadsheets import write_table
    from postagger.report import terminal

    if not (words or lemmas):
        if column or top or output:
            raise does_not_apply("-c, --top or -o", "it is for the list of --words or --lemmas")
        counts = describe_corpus(read_parts([corpus], ReadOptions(**reading)))
        (terminal.print_json if as_json else terminal.print_statistics)(counts)
        return
    if output is not None:
        if as_json:
            raise does_not_apply("--json", "-o saves a table")
        options.check_table(output, [corpus], reading["tag_map"])
    listed = "lemma" if lemmas else "form"
    rows = word_list(corpus, listed, column, ReadOptions(**reading))[: top or None]
    if output is not None:
        write_table(output, [list(rows[0]), *(list(row.values()) for row in rows)])
    elif as_json:
        terminal.print_json({"words": rows})
    else:
        terminal.print_word_list(rows)


@app.command()
@options.with_reading_options
def convert(
    corpus: options.Corpus,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="FILE", help="The new file. Standard output, if left out."
        ),
    ] = None,
    output_format: OutputFormat = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="Columns to write, such as xpos.")
    ] = None,
    **reading: Any,
) -> None:
    """Write a corpus in another format.

    Example:
      postagger corpus convert nltk:treebank -o treebank.conllu
    """
    from postagger.corpus import converting

    converting.convert(corpus, output, output_format, columns, ReadOptions(**reading))


@app.command()
@options.with_reading_options
def split(
    corpus: options.Corpus,
    output: Annotated[
        str, Option("--output", "-o", metavar="FOLDER", help="A folder for the three files.")
    ],
    overwrite: options.Overwrite = False,
    dev: Annotated[float, Option(metavar="X", help="Share of sentences for the dev set.")] = 0.1,
    test: Annotated[float, Option(metavar="X", help="Share of sentences for the test set.")] = 0.1,
    seed: Annotated[int, Option(metavar="N", help="Seed of the choice.")] = 1,
    output_format: OutputFormat = None,
    **reading: Any,
) -> None:
    """Cut a corpus into train, dev and test files.

    Example:
      postagger corpus split data/sample.conllu -o sample-split
    """
    from postagger.corpus.converting import split_corpus

    shares, read_as = {"dev": dev, "test": test}, ReadOptions(**reading)
    split_corpus(corpus, Path(output), shares, seed, output_format, read_as, overwrite=overwrite)


@app.command()
@options.with_reading_options
def audit(
    corpus: options.Corpora,
    top: Annotated[int, Option(metavar="N", min=0, help="Words to list; 0 for all.")] = 50,
    column: options.Column = None,
    kind: Annotated[str, Option(metavar="NAME", help="The kind of model that judges.")] = "svm",
    folds: Annotated[int, Option(metavar="N", min=2, help="Folds to make.")] = 5,
    config: options.Config = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
    **reading: Any,
) -> None:
    """List the words whose tag in the corpus is most likely wrong.

    Example:
      postagger corpus audit treebank.conllu --top 100
    """
    from postagger.report import terminal

    suspects = postagger.audit(
        corpus, column=column, kind=kind, folds=folds, config=config, threads=threads, **reading
    )[: top or None]
    if as_json:
        terminal.print_json({"suspects": [suspect._asdict() for suspect in suspects]})
    else:
        terminal.print_suspects(suspects)
