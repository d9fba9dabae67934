import click

from postagger.cli import options


@click.command(cls=options.Command)
@click.argument("model", type=options.FILE, default="en")
@options.as_json
def info(model: str, as_json: bool) -> None:
    """Show a model's tags, settings, scores and training history.

    MODEL is a .tagger file, or en.

    \b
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
