from pathlib import Path
from typing import Annotated, Any

import typer

from postagger.cli import options
from postagger.settings import KINDS


@options.with_settings
def train(
    corpora: options.Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file.")] = Path(
        "model.tagger"
    ),
    dev: options.Dev = None,
    kind: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(KINDS)}.", show_default="bilstm")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(help="Some of upos,xpos,feats,chunk.", show_default="all but feats"),
    ] = None,
    config: options.Config = None,
    from_model: Annotated[
        str | None, typer.Option("--from", metavar="MODEL", help="Fine-tune this model.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last epoch.")] = False,
    teacher: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Learn from this model's probabilities too.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="Text for the teacher: a file or folder. May repeat.")
    ] = None,
    input_format: Annotated[
        str,
        typer.Option("--input-format", "-i", help="Its layout: text, paragraphs, lines or tokens."),
    ] = "text",
    threads: options.Threads = None,
    device: options.Device = "cpu",
    corpus_format: options.CorpusFormat = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
    tag_map: options.TagMap = None,
    **settings: Any,
) -> None:
    """Train a tagger.

    \b
    Examples:
      postagger train ud:Wolof-WTB -o wolof.tagger
      postagger train data/sample.conllu --kind svm --holdout 0
      postagger train mine.conllu --from en -o mine.tagger
    """
    import postagger

    postagger.train(
        corpora,
        output,
        dev=dev,
        kind=kind,
        columns=options.comma_list(columns),
        config=config,
        from_model=from_model,
        resume=resume,
        teacher=teacher,
        unlabelled=unlabelled or [],
        layout=input_format,
        threads=threads,
        device=device,
        format=corpus_format,
        encoding=encoding,
        fields=fields,
        tag_map=tag_map,
        **settings,
    )
