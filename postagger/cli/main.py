"""The `postagger` command, and how its errors and notices reach the user."""

import logging
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from postagger import __version__
from postagger.console import log
from postagger.errors import PostaggerError, UsageError
from postagger.forms import printable
from postagger.parallel import collect_seldom

COMMANDS = ("tag", "train", "evaluate", "compare", "info", "corpus", "embed")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"postagger {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Train, compare and run part-of-speech taggers.

    \b
    Examples:
      postagger tag --text "Time flies like an arrow."
      postagger train data/sample.conllu -o sample.tagger
      postagger compare data/sample.conllu --report report.html
    """


def make_app(arguments: list[str]) -> typer.Typer:
    """Build only the command that is called, since each costs start-up time."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        command = getattr(import_module(f"postagger.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar puts its own stream there while it is drawn.
        print(printable(record.getMessage(), keep="\n"), file=sys.stderr, flush=True)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here gains from its threads
    collect_seldom()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    log.addHandler(_Notices())
    log.setLevel(logging.INFO)
    log.propagate = False
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            make_app(sys.argv[1:])(prog_name="postagger")
        finally:
            sys.stdout.flush()
    except PostaggerError as error:
        log.error("Error: %s", error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        log.error("Error: out of memory. Try fewer --threads, or a smaller model.")
        sys.exit(1)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            log.error("Error: %s", error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        sys.exit(1)
