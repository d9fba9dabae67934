"""Options that several commands share. Each is named as its keyword in the Python API."""

import inspect
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Annotated, Any, Literal, get_args, get_origin

from typer import Argument, Option
from typer.core import TyperCommand

Function = Callable[..., None]

CORPUS_HELP = "A file, a zip, a folder, ud:English-EWT or nltk:treebank."
MODEL_HELP = "A .tagger file, or a name that `postagger models` lists."

# Paths stay strings: the library says what is wrong with one, and `out/` must keep its slash.
Corpus = Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)]
Corpora = Annotated[list[str], Argument(metavar="CORPUS", help=CORPUS_HELP)]
Dev = Annotated[str | None, Option(metavar="CORPUS", help="The dev set.")]
Column = Annotated[
    str | None,
    Option("--column", "-c", metavar="NAME", help="The tag column: upos, else xpos, by default."),
]
Config = Annotated[str | None, Option(metavar="FILE", help="A TOML file of settings.")]
Threads = Annotated[int | None, Option(metavar="N", help="Cores to use. All, if left out.")]
Device = Annotated[
    str, Option(metavar="NAME", help="Where networks train: cpu, cuda, mps or auto.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Report = Annotated[str | None, Option(metavar="FILE.html", help="Write an HTML report.")]
Plots = Annotated[
    str | None, Option(metavar="FOLDER", help="Save each of the report's charts as PDF and PNG.")
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace outputs that exist, whose names you did not type.")
]


def _reading_option(*names: str, metavar: str, help: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel="Reading")


Encoding = Annotated[
    str, _reading_option(metavar="NAME", help="Encoding of the input, such as cp1252.")
]
Fields = Annotated[
    str | None, _reading_option(metavar="ROLE=N,...", help="A table's fields, as in form=2,xpos=4.")
]


def with_reading_options(command: Function) -> Function:
    """Adds the fields of ReadOptions, which the command takes as `**keywords`."""
    from postagger.corpus.formats import CORPUS_FORMATS

    formats = f"One of {', '.join(CORPUS_FORMATS)}. Detected, if left out."
    corpus_format = _reading_option("--corpus-format", metavar="NAME", help=formats)
    tag_map = _reading_option(metavar="FILE", help="A fine and a coarse tag on each line.")
    added = {
        "format": (Annotated[str | None, corpus_format], None),
        "encoding": (Encoding, "utf-8"),
        "fields": (Fields, None),
        "tag_map": (Annotated[str | None, tag_map], None),
    }
    return _with_options(command, added)


def with_settings(command: Function) -> Function:
    """Adds the fields of Settings, which the command takes as `**keywords`. Each may be None."""
    from postagger.kinds import KINDS
    from postagger.settings import Settings

    defaults, added = Settings(), {}
    for name, annotation in Settings.__annotations__.items():
        value_type, *_, section, meaning = get_args(annotation)
        if get_origin(value_type) is Literal:
            value_type, meaning = str, f"{meaning} One of {', '.join(get_args(value_type))}."
        default = str(getattr(defaults, name))
        if any(name in kind.defaults for kind in KINDS.values()):
            default += ", or the kind's own"
        option = Option(
            metavar={int: "N", float: "X", str: "TEXT"}.get(value_type),
            help=f"{meaning} Default: {default}." if default else meaning,
            rich_help_panel=f"Settings: {section.lower()}",
        )
        added[name] = Annotated[value_type | None, option], None
    return _with_options(command, added)


def _with_options(command: Function, added: Mapping[str, tuple[Any, Any]]) -> Function:
    """Typer reads a command's options from its signature, so they go there, with their defaults."""
    signature = inspect.signature(command)
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    more = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint)
        for name, (hint, default) in added.items()
    ]
    command.__signature__ = signature.replace(parameters=own + more)  # type: ignore[attr-defined]
    return command


class QuickParsing(TyperCommand):
    """Spares a command the import of pydantic, which would add half to a cold start.

    Typer checks every value with it. Text, flags and plain digits need no check, so this is for
    commands that have nothing else, and leave a number's range to the library.
    """

    def get_params(self, ctx: Any) -> list[Any]:
        parameters: list[Any] = super().get_params(ctx)
        for each in parameters:
            each.process_value = partial(_converted, each)
        return parameters


def _converted(parameter: Any, context: Any, value: Any) -> Any:
    if value and parameter.callback:  # --help
        return parameter.callback(context, parameter, value)
    if parameter.metavar != "N" or not isinstance(value, str):
        return value
    if value.isdecimal() and len(value) < 10:
        return int(value)
    return type(parameter).process_value(parameter, context, value)


def typed_command() -> str:
    return shlex.join(["postagger", *sys.argv[1:]])


def check_table(path: str, corpora: Iterable[object], *other_inputs: str | None) -> None:
    """For a CSV file or a workbook that a command is to write."""
    from postagger.corpus.sources import files_read
    from postagger.io.outputs import OutputPolicy
    from postagger.io.spreadsheets import SUFFIXES

    OutputPolicy([*files_read(corpora), *other_inputs]).check_typed(path, "a table", SUFFIXES)
