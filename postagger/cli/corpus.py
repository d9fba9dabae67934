from pathlib import Path
from typing import Annotated

import typer

from postagger.cli import options

corpus = typer.Typer(help="Describe, convert, split and check corpora.", no_args_is_help=True)

Format = Annotated[
    str | None,
    typer.Option("--format", "-f", help="conllu, tsv, slash or jsonl.", show_default="conllu"),
]


@corpus.command()
def stats(
    source: options.CorpusArgument,
    as_json: options.Json = False,
    corpus_format: options.CorpusFormat = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
    tag_map: options.TagMap = None,
) -> None:
    """Count sentences, words and tags.

    \b
    Example:
      postagger corpus stats nltk:treebank
    """
    from postagger.corpus.formats import ReadOptions
    from postagger.corpus.reading import read_parts
    from postagger.corpus.statistics import describe_corpus
    from postagger.report import terminal

    counts = describe_corpus(
        read_parts(source, ReadOptions(corpus_format, encoding, fields, tag_map))
    )
    (terminal.print_json if as_json else terminal.print_statistics)(counts)


@corpus.command()
def convert(
    source: options.CorpusArgument,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The new file.")] = None,
    format: Format = None,
    columns: Annotated[str | None, typer.Option(help="Columns to write, such as xpos.")] = None,
    corpus_format: options.CorpusFormat = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
    tag_map: options.TagMap = None,
) -> None:
    """Write a corpus in another format.

    \b
    Example:
      postagger corpus convert nltk:treebank -o treebank.conllu
    """
    from postagger.corpus import converting
    from postagger.corpus.formats import ReadOptions

    reading = ReadOptions(corpus_format, encoding, fields, tag_map)
    converting.convert(source, output, format, options.comma_list(columns), reading)


@corpus.command()
def split(
    source: options.CorpusArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the three files.")],
    dev: Annotated[float, typer.Option(help="Share of sentences for the dev set.")] = 0.1,
    test: Annotated[float, typer.Option(help="Share of sentences for the test set.")] = 0.1,
    seed: Annotated[int, typer.Option(help="Seed of the choice.")] = 1,
    format: Format = None,
    corpus_format: options.CorpusFormat = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
    tag_map: options.TagMap = None,
) -> None:
    """Cut a corpus into train, dev and test files.

    \b
    Example:
      postagger corpus split data/sample.conllu -o sample-split
    """
    from postagger.corpus.converting import split_corpus
    from postagger.corpus.formats import ReadOptions

    reading = ReadOptions(corpus_format, encoding, fields, tag_map)
    split_corpus(source, output, {"dev": dev, "test": test}, seed, format, reading)


@corpus.command()
def audit(
    corpora: options.Corpora,
    top: Annotated[int, typer.Option(min=0, help="Words to list; 0 for every disputed one.")] = 50,
    column: options.Column = None,
    kind: Annotated[str, typer.Option(help="The kind of model that judges.")] = "svm",
    folds: Annotated[int, typer.Option(min=2, help="Folds of the cross-validation.")] = 5,
    config: options.Config = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
    corpus_format: options.CorpusFormat = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
    tag_map: options.TagMap = None,
) -> None:
    """List the words whose tag in the corpus is most likely wrong.

    \b
    Example:
      postagger corpus audit treebank.conllu --top 100
    """
    import postagger
    from postagger.report import terminal

    suspects = postagger.audit(
        corpora,
        column=column,
        kind=kind,
        folds=folds,
        config=config,
        threads=threads,
        format=corpus_format,
        encoding=encoding,
        fields=fields,
        tag_map=tag_map,
    )[: top or None]
    if as_json:
        terminal.print_json({"suspects": [suspect._asdict() for suspect in suspects]})
    else:
        terminal.print_suspects(suspects)
