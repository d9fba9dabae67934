from typer import Typer

from postagger.cli import options

app = Typer(add_completion=False)


@app.command()
def models(as_json: options.AsJson = False) -> None:
    """List the bundled models, with their columns, scores and licences.

    Examples:
      postagger models
      postagger models --json
    """
    from postagger.report import bundled, terminal

    if as_json:
        terminal.print_json(bundled.describe_models())
    else:
        terminal.print_bundled_models(bundled.describe_models())
