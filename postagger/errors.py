"""The errors that users can act on. Anything else is a bug."""


class PostaggerError(Exception):
    """Bad input: a file, a model or a value that cannot be used."""


class UsageError(PostaggerError):
    """Options or settings that are unknown, out of range or at odds with each other."""


def error_at(name: str, line: int, problem: str) -> PostaggerError:
    return PostaggerError(f"{name}, line {line}: {problem}")


def missing_extra(extra: str, feature: str) -> PostaggerError:
    return PostaggerError(
        f"{feature} needs the '{extra}' extra. In the postagger clone, run: "
        f'pip install ".[{extra}]"'
    )


def quoted(text: str, limit: int = 60) -> str:
    """Show a piece of input in a message: short, and with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
