from typing import Annotated

import typer

from postagger.cli import options


def evaluate(
    corpus: options.CorpusArgument,
    model: Annotated[
        str | None, typer.Option("--model", "-m", help="A .tagger file, or en.", show_default="en")
    ] = None,
    predicted: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score another tagger's output.")
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Start from raw text, and score splitting too.")
    ] = False,
    as_json: options.Json = False,
    report: options.Report = None,
    corpus_format: options.CorpusFormat = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
    tag_map: options.TagMap = None,
) -> None:
    """Score a tagger on a file, or on the test part of a folder.

    \b
    Examples:
      postagger evaluate ud:Wolof-WTB -m wolof.tagger
      postagger evaluate ud:English-EWT --raw --json
      postagger evaluate gold.conllu --predicted theirs.conllu
    """
    import postagger
    from postagger.corpus.sources import local_files
    from postagger.files import check_output
    from postagger.report import terminal

    if report is not None:
        check_output(report, [*local_files(corpus), model, predicted, tag_map])
    result = postagger.evaluate(
        corpus,
        model,
        predicted=predicted,
        raw=raw,
        format=corpus_format,
        encoding=encoding,
        fields=fields,
        tag_map=tag_map,
    )
    if as_json:
        terminal.print_json(result.to_dict())
    else:
        terminal.print_evaluation(result)
    if report is not None:
        from postagger.report.page import write_evaluation

        write_evaluation(result, report, options.typed_command())
