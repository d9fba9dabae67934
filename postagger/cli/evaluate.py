from typing import Annotated, Any

from typer import Option, Typer

import postagger
from postagger.cli import options

app = Typer(add_completion=False)


@app.command()
@options.with_reading_options
def evaluate(
    corpus: options.Corpus,
    model: Annotated[
        str | None, Option("--model", "-m", metavar="MODEL", help="A .tagger file. Default: en.")
    ] = None,
    predicted: Annotated[
        str | None, Option(metavar="FILE", help="Score another tagger's output.")
    ] = None,
    raw: Annotated[
        bool, Option("--raw", help="Start from raw text, and score splitting too.")
    ] = False,
    errors: Annotated[
        str | None, Option(metavar="FILE.csv", help="List every error, with its context and line.")
    ] = None,
    as_json: options.AsJson = False,
    report: options.Report = None,
    **reading: Any,
) -> None:
    """Score a tagger on a file, or on the test part of a folder.

    Examples:
      postagger evaluate ud:Wolof-WTB -m wolof.tagger
      postagger evaluate ud:English-EWT --raw --json
      postagger evaluate gold.conllu --predicted theirs.conllu
    """
    from postagger.corpus.sources import files_read
    from postagger.report import terminal

    if report is not None:
        from postagger.report import page

        page.check_report(report, [*files_read([corpus, predicted]), model, reading["tag_map"]])
    if errors is not None:
        options.check_table(errors, [corpus, predicted], model, reading["tag_map"], report)
    result = postagger.evaluate(corpus, model, predicted=predicted, raw=raw, **reading)
    if errors is not None:
        from postagger.evaluation.mistakes import Mistake
        from postagger.io.spreadsheets import write_table

        write_table(errors, [Mistake._fields, *result.errors()])
    if report is not None:  # first, as a closed pipe ends the printing
        page.write_evaluation(result, report, options.typed_command())
    if as_json:
        terminal.print_json(result.to_dict())
    else:
        terminal.print_evaluation(result)
