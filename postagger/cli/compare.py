from typing import Any

import click

import postagger
from postagger.cli import options
from postagger.cli.options import option, path
from postagger.errors import PostaggerError


@click.command(cls=options.Command, epilog=options.CORPUS_HELP)
@options.corpora
@options.dev
@path("--test", metavar="CORPUS", help="The test set.")
@options.comma_list(
    "--kinds", help="Kinds to train, such as svm,bilstm; '' for none. Default: ten."
)
@path("--model", "-m", "models", metavar="MODEL", multiple=True, help="A saved one. May repeat.")
@options.column
@options.config
@option("--folds", type=options.COUNT, default=0, help="Cross-validate over this many folds.")
@option("--seeds", type=options.POSITIVE, default=1, help="Repeat over this many seeds.")
@path("--keep", metavar="FOLDER", help="Save each model as KIND.tagger.")
@option(
    *("--format", "-f", "output_format"),
    type=click.Choice(["table", "json", "markdown", "latex"]),
    default="table",
    help="How to print the results.",
)
@options.as_json
@options.report
@options.threads
@options.device
@options.reading
@options.settings
def compare(output_format: str, as_json: bool, report: str | None, **given: Any) -> None:
    """Train several kinds, and test which is really best.

    \b
    Examples:
      postagger compare ud:English-EWT --report report.html
      postagger compare small.conllu --kinds svm,bilstm --folds 5 -f latex
    """
    from postagger.corpus.sources import local_files
    from postagger.io.outputs import check_output
    from postagger.report import tables, terminal

    if report is not None:
        corpora = (*given["corpus"], given["dev"], given["test"])
        read = [file for corpus in corpora for file in local_files(corpus)]
        others = [given[name] for name in ("config", "tag_map", "embeddings")]
        check_output(report, [*read, *given["models"], *others])
    result = postagger.compare(**given)
    if as_json or output_format == "json":
        terminal.print_json(result.to_dict())
    elif output_format == "table":
        terminal.print_comparison(result)
    else:
        print(tables.markdown(result) if output_format == "markdown" else tables.latex(result))
    if report is not None and result.models:
        from postagger.report.page import write_comparison

        write_comparison(result, report, options.typed_command())
    if result.failures:
        raise PostaggerError(
            " ".join("{kind} failed: {error}".format(**f) for f in result.failures)
        )
