"""Corpora known by name: `ud:English-EWT` and `nltk:treebank`."""

import logging
import os
import re
import zipfile
from pathlib import Path
from typing import Any

from postagger.errors import PostaggerError, UsageError
from postagger.io.notices import log, progress

UD_RELEASE = "2.16"
UD_ADDRESS = "https://github.com/UniversalDependencies"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("POSTAGGER_CACHE") or user_cache_path("postagger"))


def find_nltk_corpus(name: str) -> Path:
    import nltk.data

    for folder in nltk.data.path:
        for path in (Path(folder, "corpora", name), Path(folder, "corpora", f"{name}.zip")):
            if name and path.exists():
                return path
    raise PostaggerError(
        f"NLTK has no corpus {name!r} here. Set NLTK_DATA to the folder that holds corpora/, "
        f"or run: python -m nltk.downloader {name}"
    )


def fetch_treebank(name: str) -> Path:
    """The cached archive of one release of a treebank, downloaded if need be."""
    parsed = re.fullmatch(r"(?:UD_)?([A-Za-z_]+-[A-Za-z0-9_]+)(?:@r?(\d+\.\d+))?", name)
    if parsed is None:
        raise UsageError(f"Cannot use ud:{name}. Write ud:Language-Treebank, as in ud:English-EWT.")
    treebank, release = parsed[1], parsed[2] or UD_RELEASE
    target = cache_folder() / "ud" / f"UD_{treebank}-r{release}.zip"
    if not target.exists():
        base = os.environ.get("POSTAGGER_UD_URL", UD_ADDRESS).rstrip("/")
        _download(f"{base}/UD_{treebank}/archive/refs/tags/r{release}.zip", target, name, release)
    return target


class _Bar:
    """The part of tqdm's interface that pooch drives, on our own progress bar."""

    total = 0

    def __init__(self, advance: Any) -> None:
        self.update = advance

    def reset(self) -> None:
        """pooch calls this, and `close`, after the last byte."""

    close = reset


def _download(address: str, target: Path, name: str, release: str) -> None:
    import pooch
    import requests

    def fetch_whole_zip(url: str, draft: str, _: object) -> None:
        with progress(f"Downloading {name}", None) as advance:
            pooch.HTTPDownloader(progressbar=_Bar(advance), timeout=30)(url, draft, None)
        if not zipfile.is_zipfile(draft):
            raise PostaggerError(f"{url} did not send a whole zip file. Try again.")

    log.info("Downloading %s", address)
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(address, None, target.name, target.parent, downloader=fetch_whole_zip)
    except requests.RequestException as error:
        if error.response is not None and error.response.status_code == 404:
            raise PostaggerError(
                f"Universal Dependencies {release} has no treebank {name!r}. "
                "universaldependencies.org lists the names, such as English-EWT."
            ) from None
        raise PostaggerError(
            f"Cannot download {address} ({type(error).__name__}). Check that you are online, "
            "or download the treebank yourself and give its folder."
        ) from None
