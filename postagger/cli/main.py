"""The `postagger` command, and how its errors and notices reach the user."""

import gc
import logging
import os
import signal
import sys
from importlib import import_module

import click

from postagger import __version__
from postagger.errors import PostaggerError, UsageError
from postagger.forms import printable
from postagger.io.notices import log
from postagger.io.workers import collect_seldom

COMMANDS = ["tag", "train", "evaluate", "compare", "info", "corpus", "embed"]


class _Commands(click.Group):
    """Builds only the command that is called, since each costs start-up time."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:  # all, to suggest one
            self.add_command(getattr(import_module(f"postagger.cli.{name}"), name))
        return super().get_command(ctx, cmd_name)


def _print_completion(context: click.Context, option: click.Parameter, shell: str | None) -> None:
    if shell and not context.resilient_parsing:
        from click.shell_completion import shell_complete

        context.exit(
            shell_complete(root, {}, "postagger", "_POSTAGGER_COMPLETE", f"{shell}_source")
        )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="postagger %(version)s")
@click.option(
    "--show-completion",
    type=click.Choice(["bash", "zsh", "fish"]),
    callback=_print_completion,
    expose_value=False,
    help="Print a script that gives this shell tab completion.",
)
def root() -> None:
    """Train, compare and run part-of-speech taggers.

    \b
    Examples:
      postagger tag --text "Time flies like an arrow."
      postagger train data/sample.conllu -o sample.tagger
      postagger compare data/sample.conllu --report report.html
    """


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
            sys.exit(root.main(prog_name="postagger", standalone_mode=False, max_content_width=100))
        finally:
            sys.stdout.flush()
            gc.freeze()  # or the interpreter would search every object for cycles as it exits
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(128 + signal.SIGINT)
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
