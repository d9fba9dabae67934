from typing import Annotated, Any, Literal

from typer import Context, Option, Typer

import postagger
from postagger.cli import options
from postagger.errors import PostaggerError, UsageError

app = Typer(add_completion=False)


@app.command()
@options.with_settings
@options.with_reading_options
def compare(
    context: Context,
    corpus: options.Corpora,
    dev: options.Dev = None,
    test: Annotated[str | None, Option(metavar="CORPUS", help="The test set.")] = None,
    kinds: Annotated[
        str | None,
        Option(
            metavar="A,B", help="Kinds to train, such as svm,bilstm; '' for none. Default: ten."
        ),
    ] = None,
    models: Annotated[
        list[str] | None, Option("--model", "-m", metavar="MODEL", help="A saved one. May repeat.")
    ] = None,
    column: options.Column = None,
    config: options.Config = None,
    folds: Annotated[
        int, Option(metavar="N", help="Cross-validate over this many folds.", show_default=False)
    ] = 0,
    seeds: Annotated[int, Option(metavar="N", help="Repeat over this many seeds.")] = 1,
    keep: Annotated[
        str | None, Option(metavar="FOLDER", help="Save each model as KIND.tagger.")
    ] = None,
    overwrite: options.Overwrite = False,
    output_format: Annotated[
        Literal["table", "json", "markdown", "latex"] | None,
        Option(
            "--format", "-f", metavar="NAME", help="table (the default), json, markdown or latex."
        ),
    ] = None,
    as_json: options.AsJson = False,
    report: options.Report = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    **more: Any,
) -> None:
    """Train several kinds, and test which is really best.

    Examples:
      postagger compare ud:English-EWT --report report.html
      postagger compare small.conllu --kinds svm,bilstm --folds 5 -f latex
    """
    from postagger.corpus.sources import files_read
    from postagger.report import tables, terminal

    if as_json and output_format not in (None, "json"):
        raise UsageError(f"Give --json or -f {output_format}, not both.")
    if report is not None:
        from postagger.report import page

        others = [*(models or ()), config, more["tag_map"], more["embeddings"]]
        page.check_report(report, [*files_read([*corpus, dev, test]), *others])
    shown = ("output_format", "as_json", "report")
    result = postagger.compare(**{k: v for k, v in context.params.items() if k not in shown})
    try:
        if report is not None and result.models:  # first, as a closed pipe ends the printing
            page.write_comparison(result, report, options.typed_command())
    finally:
        if as_json or output_format == "json":
            terminal.print_json(result.to_dict())
        elif output_format in (None, "table"):
            terminal.print_comparison(result)
        else:
            print(tables.markdown(result) if output_format == "markdown" else tables.latex(result))
    if result.failures:
        raise PostaggerError(
            " ".join("{kind} failed: {error}".format(**f) for f in result.failures)
        )
