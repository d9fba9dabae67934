from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from postagger.cli import options
from postagger.errors import PostaggerError


@options.with_settings
def compare(
    corpora: options.Corpora,
    dev: options.Dev = None,
    test: Annotated[str | None, typer.Option(metavar="CORPUS", help="The test set.")] = None,
    kinds: Annotated[
        str | None,
        typer.Option(help="Kinds to train, such as svm,bilstm; '' for none.", show_default="ten"),
    ] = None,
    models: Annotated[
        list[str] | None, typer.Option("--model", "-m", help="Add a saved model. May repeat.")
    ] = None,
    column: options.Column = None,
    config: options.Config = None,
    folds: Annotated[int, typer.Option(min=0, help="Cross-validate over N folds.")] = 0,
    seeds: Annotated[int, typer.Option(min=1, help="Repeat over N seeds.")] = 1,
    keep: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each model as KIND.tagger.")
    ] = None,
    format: Annotated[
        Literal["table", "json", "markdown", "latex"],
        typer.Option("--format", "-f", help="How to print the results."),
    ] = "table",
    as_json: options.Json = False,
    report: options.Report = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    corpus_format: options.CorpusFormat = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
    tag_map: options.TagMap = None,
    **settings: Any,
) -> None:
    """Train several kinds, and say which is best and whether the difference is real.

    \b
    Examples:
      postagger compare ud:English-EWT --report report.html
      postagger compare small.conllu --kinds svm,bilstm --folds 5 -f latex
    """
    import postagger
    from postagger.corpus.sources import local_files
    from postagger.files import check_output
    from postagger.report import tables, terminal

    if report is not None:
        read = [file for corpus in (*corpora, dev, test) for file in local_files(corpus)]
        check_output(report, [*read, *(models or ()), config, tag_map, settings["embeddings"]])
    result = postagger.compare(
        corpora,
        dev=dev,
        test=test,
        kinds=options.comma_list(kinds),
        models=models or (),
        column=column,
        config=config,
        folds=folds,
        seeds=seeds,
        keep=keep,
        threads=threads,
        device=device,
        format=corpus_format,
        encoding=encoding,
        fields=fields,
        tag_map=tag_map,
        **settings,
    )
    if as_json or format == "json":
        terminal.print_json(result.to_dict())
    elif format == "table":
        terminal.print_comparison(result)
    else:
        print(tables.markdown(result) if format == "markdown" else tables.latex(result))
    if report is not None and result.models:
        from postagger.report.page import write_comparison

        write_comparison(result, report, options.typed_command())
    if result.failures:
        raise PostaggerError(
            " ".join("{kind} failed: {error}".format(**f) for f in result.failures)
        )
