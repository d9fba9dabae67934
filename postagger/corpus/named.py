"""Corpora known by name: `ud:English-EWT` and `nltk:treebank`."""

import os
import re
from pathlib import Path

from postagger.errors import PostaggerError, UsageError
from postagger.io.downloads import NotFoundError, cache_folder, download_zip
from postagger.io.inputs import PathLike

UD_RELEASE = "2.18"
UD_ADDRESS = "https://github.com/UniversalDependencies"


def locate(corpus: PathLike, *, fetch: bool = True) -> Path:
    """The file or folder that a corpus's name stands for. With `fetch`, a treebank is there."""
    name = os.fspath(corpus)
    if name.startswith("ud:"):
        return _treebank(name.removeprefix("ud:"), fetch)
    if name.startswith("nltk:"):
        return _nltk_corpus(name.removeprefix("nltk:"))
    return Path(name)


def _nltk_corpus(name: str) -> Path:
    import nltk.data

    for folder in nltk.data.path:
        for path in (Path(folder, "corpora", name), Path(folder, "corpora", f"{name}.zip")):
            if name and path.exists():
                return path
    raise PostaggerError(
        f"NLTK has no corpus {name!r} here. Set NLTK_DATA to the folder that holds corpora/, "
        f"or run: python -m nltk.downloader {name}"
    )


def _treebank(name: str, fetch: bool) -> Path:
    """The cached archive of one release of a treebank."""
    parsed = re.fullmatch(r"(?:UD_)?([A-Za-z_]+-[A-Za-z0-9_]+)(?:@r?(\d+\.\d+))?", name)
    if parsed is None:
        raise UsageError(f"Cannot use ud:{name}. Write ud:Language-Treebank, as in ud:English-EWT.")
    treebank, release = parsed[1], parsed[2] or UD_RELEASE
    target = cache_folder() / "ud" / f"UD_{treebank}-r{release}.zip"
    if fetch and not target.exists():
        base = os.environ.get("POSTAGGER_UD_URL", UD_ADDRESS).rstrip("/")
        try:
            download_zip(f"{base}/UD_{treebank}/archive/refs/tags/r{release}.zip", target)
        except NotFoundError:
            raise PostaggerError(
                f"Universal Dependencies {release} has no treebank {treebank!r}. "
                "universaldependencies.org lists the names, such as English-EWT."
            ) from None
    return target
