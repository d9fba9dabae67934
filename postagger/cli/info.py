from typing import Annotated

import typer

from postagger.cli import options


def info(
    model: Annotated[str, typer.Argument(help="A .tagger file, or en.")] = "en",
    as_json: options.Json = False,
) -> None:
    """Show a model's tags, settings, scores and training history.

    \b
    Examples:
      postagger info
      postagger info wolof.tagger --json
    """
    from postagger.report import terminal
    from postagger.tagging.modelfile import open_model

    opened = open_model(model)
    if as_json:
        terminal.print_json(opened.manifest)
    else:
        terminal.print_model(opened)
