"""The `postagger` command, and how its errors and notices reach the user."""

import atexit
import logging
import os
import signal
import sys
import threading
from importlib import import_module
from typing import Annotated, Any

from typer import Context, Exit, Option, Typer
from typer.completion import get_completion_inspect_parameters, shell_complete
from typer.core import TyperGroup
from typer.main import get_command

from postagger import __version__
from postagger.cli.options import QuickParsing
from postagger.errors import PostaggerError, UsageError, naming_missing_packages
from postagger.forms import printable
from postagger.io.notices import log

COMMANDS = ["tag", "train", "evaluate", "compare", "info", "models", "corpus", "embed"]
_SHELLS = ("bash", "zsh", "fish")


class _Commands(TyperGroup, QuickParsing):
    """Builds only the command that is called, since each costs start-up time."""

    def list_commands(self, ctx: Any) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:  # all, to suggest one
            self.add_command(get_command(import_module(f"postagger.cli.{name}").app), name)
        return super().get_command(ctx, cmd_name)


app = Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})


@app.callback(cls=_Commands, invoke_without_command=True, no_args_is_help=True)
def root(
    context: Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
    # Typer's own option of this name guesses the shell, and takes none.
    show_completion: Annotated[
        str | None,
        Option(metavar="SHELL", help="Print a script that gives bash, zsh or fish tab completion."),
    ] = None,
) -> None:
    """Train, compare and run part-of-speech taggers.

    Examples:
      postagger tag --text "Time flies like an arrow."
      postagger train data/sample.conllu -o sample.tagger
      postagger compare data/sample.conllu --report report.html
    """
    if version:
        print(f"postagger {__version__}")
        raise Exit
    if show_completion is not None:
        if show_completion not in _SHELLS:
            raise UsageError(f"--show-completion takes one of: {', '.join(_SHELLS)}.")
        instruction = f"source_{show_completion}"
        raise Exit(
            shell_complete(context.command, {}, "postagger", "_POSTAGGER_COMPLETE", instruction)
        )
    if context.invoked_subcommand is None:
        context.fail("Missing command.")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar puts its own stream there while it is drawn.
        print(printable(record.getMessage(), keep="\n"), file=sys.stderr, flush=True)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # A closed stream's number must be filled, or the next file to be opened would take it.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]


def _exit_cleanly_on_signals() -> None:
    """By default these end a process at once, and would leave its drafts behind."""
    names = [name for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # One that is ignored already, as under nohup, stays so.
    numbers = [
        n for n in map(signal.Signals.__getitem__, names) if signal.getsignal(n) != signal.SIG_IGN
    ]

    def leave(number: int, frame: object) -> None:
        for each in numbers:  # a closing terminal sends two, and the second would cut in
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    for number in numbers:
        signal.signal(number, leave)


def _skip_teardown(succeeded: threading.Event) -> None:
    """To free every module and graph one by one would add a twentieth to a short run."""
    if succeeded.is_set():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


def main() -> None:
    # Registered first, so that it runs after the handlers of any library that a command imports.
    atexit.register(_skip_teardown, succeeded := threading.Event())
    try:
        _run()
    except SystemExit as ending:
        if not ending.code:
            succeeded.set()
        raise


def _run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here gains from its threads
    _prepare_streams()
    _exit_cleanly_on_signals()
    log.addHandler(_Notices())
    log.setLevel(logging.INFO)
    log.propagate = False
    get_completion_inspect_parameters()  # registers the shells, which `add_completion` would do
    try:
        try:
            with naming_missing_packages():
                get_command(app).main(prog_name="postagger")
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
