from typing import Any

import click

import postagger
from postagger.cli import options
from postagger.cli.options import option, path
from postagger.settings import KINDS


@click.command(cls=options.Command, epilog=options.CORPUS_HELP)
@options.corpora
@path("--output", "-o", default="model.tagger", show_default=True, help="The model file.")
@options.dev
@option("--kind", help=f"One of {', '.join(KINDS)}.  [default: bilstm]")
@options.comma_list("--columns", help="Some of upos,xpos,feats,chunk.  [default: all but feats]")
@options.config
@path("--from", "from_model", metavar="MODEL", help="Fine-tune this model.")
@option("--resume", is_flag=True, help="Go on from the last epoch.")
@path("--teacher", metavar="MODEL", help="Learn from this model's probabilities too.")
@path("--unlabelled", multiple=True, help="Text for the teacher: a file or folder. May repeat.")
@option(
    *("--input-format", "-i", "layout"),
    default="text",
    help="Its layout: text, paragraphs, lines or tokens.",
)
@options.threads
@options.device
@options.reading
@options.settings
def train(**given: Any) -> None:
    """Train a tagger.

    \b
    Examples:
      postagger train ud:Wolof-WTB -o wolof.tagger
      postagger train data/sample.conllu --kind svm --holdout 0
      postagger train mine.conllu --from en -o mine.tagger
    """
    postagger.train(**given)
