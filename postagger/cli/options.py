"""Options that several commands share."""

import inspect
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import typer

from postagger.settings import KIND_DEFAULTS, Settings

Command = TypeVar("Command", bound=Callable[..., None])

_READING = "Reading"
_CORPUS = "A file, a zip, a folder, ud:English-EWT or nltk:treebank."
CorpusArgument = Annotated[str, typer.Argument(metavar="CORPUS", help=_CORPUS)]
Corpora = Annotated[list[str], typer.Argument(metavar="CORPUS...", help=_CORPUS)]
CorpusFormat = Annotated[
    str | None,
    typer.Option(
        help="conllu, conllx, conll2000, conll2003, tsv, csv, slash or trees, if not detected.",
        rich_help_panel=_READING,
    ),
]
Encoding = Annotated[
    str, typer.Option(help="Encoding of the input, such as cp1252.", rich_help_panel=_READING)
]
Fields = Annotated[
    str | None,
    typer.Option(help="Fields of a table, such as form=2,xpos=4.", rich_help_panel=_READING),
]
TagMap = Annotated[
    Path | None,
    typer.Option(
        help="A file with a fine and a coarse tag on each line.", rich_help_panel=_READING
    ),
]
Dev = Annotated[str | None, typer.Option(metavar="CORPUS", help="The dev set.")]
Column = Annotated[
    str | None, typer.Option("--column", "-c", help="The tag column: upos, else xpos, by default.")
]
Config = Annotated[Path | None, typer.Option(help="A TOML file of settings.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Cores to use. All, if left out.")]
Device = Annotated[str, typer.Option(help="Where networks train: cpu, cuda, mps or auto.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write an HTML report.")]


def comma_list(text: str | None) -> list[str] | None:
    return (
        None if text is None else [item.strip().lower() for item in text.split(",") if item.strip()]
    )


def typed_command() -> str:
    return shlex.join(["postagger", *sys.argv[1:]])


def with_settings(command: Command) -> Command:
    """Give a command that takes `**settings` an option for each field of Settings."""
    signature, defaults = inspect.signature(command), Settings()
    parameters = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    for name, annotation in Settings.__annotations__.items():
        kind, *_, panel, meaning = get_args(annotation)
        if get_origin(kind) is Literal:
            kind, meaning = str, f"{meaning} One of {', '.join(get_args(kind))}."
        default = getattr(defaults, name)
        varies = any(name in own for own in KIND_DEFAULTS.values())
        option = typer.Option(
            help=meaning,
            rich_help_panel=f"Settings: {panel.lower()}",
            show_default=f"{default}, or the kind's own" if varies else str(default),
        )
        typed: Any = Annotated[kind | None, option]
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=typed)
        )
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command
