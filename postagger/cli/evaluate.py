from typing import Any

import click

import postagger
from postagger.cli import options
from postagger.cli.options import option, path


@click.command(cls=options.Command, epilog=options.CORPUS_HELP)
@options.corpus
@path("--model", "-m", metavar="MODEL", help="A .tagger file, or en.  [default: en]")
@path("--predicted", help="Score another tagger's output.")
@option("--raw", is_flag=True, help="Start from raw text, and score splitting too.")
@options.as_json
@options.report
@options.reading
def evaluate(corpus: str, as_json: bool, report: str | None, **given: Any) -> None:
    """Score a tagger on a file, or on the test part of a folder.

    \b
    Examples:
      postagger evaluate ud:Wolof-WTB -m wolof.tagger
      postagger evaluate ud:English-EWT --raw --json
      postagger evaluate gold.conllu --predicted theirs.conllu
    """
    from postagger.corpus.sources import local_files
    from postagger.io.outputs import check_output
    from postagger.report import terminal

    if report is not None:
        others = [given[name] for name in ("model", "predicted", "tag_map")]
        check_output(report, [*local_files(corpus), *others])
    result = postagger.evaluate(corpus, **given)
    if as_json:
        terminal.print_json(result.to_dict())
    else:
        terminal.print_evaluation(result)
    if report is not None:
        from postagger.report.page import write_evaluation

        write_evaluation(result, report, options.typed_command())
