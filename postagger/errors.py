"""The errors that users can act on. Anything else is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager

# What the full install has and the one for tagging lacks: each module, and its package's name.
FULL_INSTALL_ONLY = {
    "gensim": "gensim",
    "jinja2": "jinja2",
    "matplotlib": "matplotlib",
    "onnx": "onnx",
    "pycrfsuite": "python-crfsuite",
    "safetensors": "safetensors",
    "scipy": "scipy",
    "seqeval": "seqeval",
    "sklearn": "scikit-learn",
    "threadpoolctl": "threadpoolctl",
    "torch": "torch",
}


class PostaggerError(Exception):
    """Bad input: a file, a model or a value that cannot be used."""


class UsageError(PostaggerError):
    """Options or settings that are unknown, out of range or at odds with each other."""


class ArgumentError(UsageError, TypeError):
    """A Python argument of the wrong type, such as a string where a list belongs."""


def error_at(name: str, line: int, problem: str) -> PostaggerError:
    return PostaggerError(f"{name}, line {line}: {problem}")


def expected(what: str, found: object) -> ArgumentError:
    shown = repr(found)
    shown = shown if len(shown) <= 50 else f"{shown[:50]}…"
    return ArgumentError(f"Expected {what}, but got {type(found).__name__}: {shown}")


def does_not_apply(option: str, reason: str) -> UsageError:
    """An option either takes effect or is refused with this."""
    return UsageError(f"{option} does not apply here: {reason}.")


def missing_extra(extra: str, feature: str) -> PostaggerError:
    return PostaggerError(
        f"{feature} needs the '{extra}' extra. In the postagger clone, run: "
        f'pip install ".[{extra}]"'
    )


@contextmanager
def naming_missing_packages() -> Iterator[None]:
    """Turn the failed import of a package that an install may lack into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = FULL_INSTALL_ONLY.get((error.name or "").partition(".")[0])
        if package is None:
            raise
        if package == "gensim":
            way_out = "Run this in the postagger clone: python scripts/install_gensim.py"
        else:
            way_out = "For the full install, run this in the postagger clone: pip install ."
        raise PostaggerError(f"This needs {package}, which is not installed. {way_out}") from None


def quoted(text: str, limit: int = 60) -> str:
    """Show a piece of input in a message: short, and with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
