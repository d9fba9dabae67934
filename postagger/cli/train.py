from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option, Typer

import postagger
from postagger.cli import options
from postagger.columns import COLUMNS, usual_columns
from postagger.io.outputs import OutputPolicy
from postagger.kinds import DEFAULT_KIND, KINDS

app = Typer(add_completion=False)

_DEFAULT_OUTPUT = "model.tagger"


@app.command()
@options.with_settings
@options.with_reading_options
def train(
    context: Context,
    corpus: options.Corpora,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help=f"The model. Default: {_DEFAULT_OUTPUT}."),
    ] = None,
    overwrite: options.Overwrite = False,
    dev: options.Dev = None,
    kind: Annotated[
        str | None,
        Option(metavar="NAME", help=f"One of {', '.join(KINDS)}. Default: {DEFAULT_KIND}."),
    ] = None,
    columns: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help=f"Some of {','.join(COLUMNS)}. Default: {','.join(usual_columns(COLUMNS))}, "
            "as far as the corpus has them.",
        ),
    ] = None,
    config: options.Config = None,
    from_model: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Fine-tune this model.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last epoch.")] = False,
    teacher: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            help="Learn from this model too, or from an encoder that is first fine-tuned: hf:NAME.",
        ),
    ] = None,
    unlabelled: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Plain text to learn from: a file or folder. May repeat."),
    ] = None,
    layout: Annotated[
        str,
        Option(
            "--input-format",
            "-i",
            metavar="NAME",
            help="Its layout: text, paragraphs, lines, tokens or words.",
        ),
    ] = "text",
    threads: options.Threads = None,
    device: options.Device = "cpu",
    **more: Any,
) -> None:
    """Train a tagger.

    Examples:
      postagger train ud:Wolof-WTB -o wolof.tagger
      postagger train data/sample.conllu --kind svm --holdout 0
      postagger train ud:Hungarian-Szeged --teacher hf:FacebookAI/xlm-roberta-base
      postagger train mine.conllu --from en -o mine.tagger
    """
    if output is None:
        policy = OutputPolicy([], overwrite=overwrite)
        policy.check_chosen([Path(_DEFAULT_OUTPUT)], ", or name another file with -o")
        context.params["output"] = _DEFAULT_OUTPUT
    postagger.train(**context.params)
