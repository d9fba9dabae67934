from typing import Annotated, Any

from typer import Option, Typer

import postagger
from postagger.cli import options
from postagger.errors import does_not_apply

app = Typer(add_completion=False)


@app.command()
@options.with_reading_options
def evaluate(
    corpus: options.Corpus,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help=f"{options.MODEL_HELP} Default: en."),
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
    full: Annotated[
        bool, Option("--full", help="List every tag's scores, not just the worst.")
    ] = False,
    as_json: options.AsJson = False,
    report: options.Report = None,
    plots: options.Plots = None,
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Score a tagger on a file, or on the test part of a folder.

    Examples:
      postagger evaluate ud:Wolof-WTB -m wolof.tagger
      postagger evaluate ud:English-EWT --raw --json
      postagger evaluate gold.conllu --predicted theirs.conllu
    """
    from postagger.corpus.sources import files_read
    from postagger.io.outputs import OutputPolicy
    from postagger.report import terminal

    if full and (as_json or raw):
        raise does_not_apply("--full", f"{'--json' if as_json else '--raw'} prints all that it has")
    if plots is not None and raw:
        raise does_not_apply("--plots", "--raw has no charts of errors")
    if overwrite and plots is None:
        raise does_not_apply("--overwrite", "it is for the charts that --plots saves")
    reads = [*files_read([corpus, predicted]), model, reading["tag_map"]]
    if report is not None:
        from postagger.report import page

        page.check_report(report, reads)
    if plots is not None:
        from postagger.report.plots import check_folder, save_plots

        check_folder(plots, OutputPolicy(reads, overwrite=overwrite))
    if errors is not None:
        options.check_table(errors, [corpus, predicted], model, reading["tag_map"], report)
    result = postagger.evaluate(corpus, model, predicted=predicted, raw=raw, **reading)
    if (report, plots) != (None, None):
        from postagger.report.plots import evaluation_plots

        drawn = evaluation_plots(result)
    if plots is not None:
        save_plots(drawn, plots)
    if errors is not None:
        from postagger.evaluation.mistakes import Mistake
        from postagger.io.spreadsheets import write_table

        write_table(errors, [Mistake._fields, *result.errors()])
    if report is not None:  # first, as a closed pipe ends the printing
        page.write_evaluation(result, drawn, report, options.typed_command())
    if as_json:
        terminal.print_json(result.to_dict())
    else:
        terminal.print_evaluation(result, full=full)
