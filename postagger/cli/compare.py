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
            metavar="A,B", help="Kinds to train, such as svm,bilstm; '' for none. Default: twelve."
        ),
    ] = None,
    models: Annotated[
        list[str] | None, Option("--model", "-m", metavar="MODEL", help="A saved one. May repeat.")
    ] = None,
    column: options.Column = None,
    config: options.Config = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="SETTING=A,B", help="Try each value, and pick on the dev set. May repeat."),
    ] = None,
    sizes: Annotated[
        str | None,
        Option(metavar="X,Y", help="Train on these shares of the corpus, as in 0.1,0.25,0.5,1."),
    ] = None,
    folds: Annotated[
        int, Option(metavar="N", help="Cross-validate over this many folds.", show_default=False)
    ] = 0,
    seeds: Annotated[int, Option(metavar="N", help="Repeat over this many seeds.")] = 1,
    keep: Annotated[
        str | None, Option(metavar="FOLDER", help="Save each model as KIND.tagger.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Use the models that an interrupted run finished.")
    ] = False,
    overwrite: options.Overwrite = False,
    output_format: Annotated[
        Literal["table", "json", "markdown", "latex"] | None,
        Option(
            "--format", "-f", metavar="NAME", help="table (the default), json, markdown or latex."
        ),
    ] = None,
    as_json: options.AsJson = False,
    report: options.Report = None,
    plots: options.Plots = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    **more: Any,
) -> None:
    """Train several kinds, and test which is really best.

    Examples:
      postagger compare ud:English-EWT --report report.html
      postagger compare small.conllu --kinds svm,bilstm --folds 5 -f latex
      postagger compare nltk:treebank --vary embeddings=,vectors.vec --sizes 0.1,0.3,1
    """
    from postagger.corpus.sources import files_read
    from postagger.experiments.ranking import Comparison
    from postagger.io.outputs import OutputPolicy
    from postagger.report import tables, terminal

    if as_json and output_format not in (None, "json"):
        raise UsageError(f"Give --json or -f {output_format}, not both.")
    varied = [value for each in vary or () for value in each.partition("=")[2].split(",")]
    reads = [*files_read([*corpus, dev, test]), *(models or ()), config, more["tag_map"]]
    reads += [more["embeddings"], *varied]
    keywords = context.params.copy()
    if report is not None:
        from postagger.report import page

        page.check_report(report, reads)
    if plots is not None:
        from postagger.report.plots import check_folder, save_plots

        check_folder(plots, OutputPolicy(reads, overwrite=overwrite))
        keywords["overwrite"] = overwrite and keep is not None

    def write(result: Comparison) -> None:
        try:  # files first, as a closed pipe ends the printing
            if (report, plots) != (None, None) and result.models:
                from postagger.report.plots import comparison_plots

                drawn = comparison_plots(result)
                if report is not None:
                    page.write_comparison(result, drawn, report, options.typed_command())
                if plots is not None:
                    save_plots(drawn, plots)
        finally:
            if as_json or output_format == "json":
                terminal.print_json(result.to_dict())
            elif output_format in (None, "table"):
                terminal.print_comparison(result)
            else:
                print((tables.markdown if output_format == "markdown" else tables.latex)(result))

    for name in ("output_format", "as_json", "report", "plots"):
        del keywords[name]
    result = postagger.compare(**keywords, write=write)
    if result.failures:
        raise PostaggerError(
            " ".join("{name} failed: {error}".format(**f) for f in result.failures)
        )
