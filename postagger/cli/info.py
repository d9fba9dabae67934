from typing import Annotated

from typer import Argument, Typer

from postagger.cli import options

app = Typer(add_completion=False)


@app.command()
def info(
    model: Annotated[str, Argument(metavar="MODEL", help=options.MODEL_HELP)] = "en",
    as_json: options.AsJson = False,
) -> None:
    """Show a model's tags, settings, scores and training history.

    Examples:
      postagger info
      postagger info wolof.tagger --json
    """
    from postagger.model.file import open_model
    from postagger.report import terminal

    opened = open_model(model)
    if as_json:
        terminal.print_json(opened.manifest)
    else:
        terminal.print_model(opened)
