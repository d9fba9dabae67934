"""Options that several commands share. Each is named as its keyword in the Python API."""

import shlex
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal, TypeVar, get_args, get_origin

import click

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

# The library says what is wrong with a file. This type only has the shell complete its name.
FILE = click.Path(readable=False)
POSITIVE, COUNT = click.IntRange(min=1), click.IntRange(min=0)
CORPUS_HELP = "A CORPUS is a file, a zip, a folder, ud:English-EWT or nltk:treebank."


class Option(click.Option):
    def __init__(self, *names: Any, section: str = "Options", **described: Any) -> None:
        super().__init__(*names, **described)
        self.section = section
        if isinstance(self.type, click.types.IntParamType):
            self.metavar = "N"


class Command(click.Command):
    """Lists its options in sections."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = defaultdict(list)
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections[getattr(parameter, "section", "Options")].append(row)
        for name, rows in sections.items():
            with formatter.section(name):
                formatter.write_dl(rows)


class Group(click.Group):
    command_class = Command


def option(*names: str, **described: Any) -> Callable[[Decorated], Decorated]:
    return click.option(*names, cls=Option, **described)


def path(*names: str, metavar: str = "FILE", **described: Any) -> Callable[[Decorated], Decorated]:
    return option(*names, type=FILE, metavar=metavar, **described)


def comma_list(*names: str, **described: Any) -> Callable[[Decorated], Decorated]:
    def split(context: click.Context, option: click.Parameter, text: str | None) -> Any:
        if text is None:
            return None
        return [item.strip().lower() for item in text.split(",") if item.strip()]

    return option(*names, callback=split, metavar="A,B", **described)


corpus = click.argument("corpus", type=FILE)
corpora = click.argument("corpus", type=FILE, nargs=-1, required=True)
dev = path("--dev", metavar="CORPUS", help="The dev set.")
column = option("--column", "-c", help="The tag column: upos, else xpos, by default.")
config = path("--config", help="A TOML file of settings.")
threads = option("--threads", type=POSITIVE, help="Cores to use. All, if left out.")
device = option("--device", default="cpu", help="Where networks train: cpu, cuda, mps or auto.")
as_json = option("--json", "as_json", is_flag=True, help="Print JSON.")
report = path("--report", metavar="FILE.html", help="Write an HTML report.")
encoding = option(
    "--encoding", default="utf-8", section="Reading", help="Encoding of the input, such as cp1252."
)
fields = option("--fields", section="Reading", help="Fields of a table, such as form=2,xpos=4.")


def reading(command: Decorated) -> Decorated:
    """The fields of ReadOptions."""
    corpus_format = option(
        *("--corpus-format", "format"),
        section="Reading",
        help="conllu, conllx, conll2000, conll2003, tsv, csv, slash or trees, if not detected.",
    )
    tag_map = path("--tag-map", section="Reading", help="A fine and a coarse tag on each line.")
    return corpus_format(encoding(fields(tag_map(command))))


def settings(command: Decorated) -> Decorated:
    """The fields of Settings. One that is left out is None."""
    from postagger.settings import KIND_DEFAULTS, Settings

    defaults = Settings()
    for name, annotation in reversed(Settings.__annotations__.items()):
        kind, *_, section, meaning = get_args(annotation)
        if get_origin(kind) is Literal:
            kind, meaning = str, f"{meaning} One of {', '.join(get_args(kind))}."
        default = str(getattr(defaults, name))
        if any(name in own for own in KIND_DEFAULTS.values()):
            default += ", or the kind's own"
        dashed = name.replace("_", "-")
        command = option(
            f"--{dashed}/--no-{dashed}" if kind is bool else f"--{dashed}",
            type=kind,
            default=None,
            section=f"Settings: {section.lower()}",
            help=f"{meaning}  [default: {default}]" if default else meaning,
        )(command)
    return command


def typed_command() -> str:
    return shlex.join(["postagger", *sys.argv[1:]])
