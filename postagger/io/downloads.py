"""The cache folder, and downloads into it."""

import logging
import os
import zipfile
from pathlib import Path
from typing import Any

from postagger.errors import PostaggerError
from postagger.io.notices import log, progress


class NotFoundError(PostaggerError):
    """The server has nothing at that address."""


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("POSTAGGER_CACHE") or user_cache_path("postagger"))


class _Bar:
    """The part of tqdm's interface that pooch drives, on our own progress bar."""

    total = 0

    def __init__(self, advance: Any) -> None:
        self.update = advance

    def reset(self) -> None:
        """pooch calls this, and `close`, after the last byte."""

    close = reset


def download_zip(address: str, target: Path) -> None:
    """The target appears only once a whole zip has arrived."""
    import pooch
    import requests

    def fetch_whole_zip(url: str, draft: str, _: object) -> None:
        with progress(f"Downloading {target.stem}", None) as advance:
            pooch.HTTPDownloader(progressbar=_Bar(advance), timeout=30)(url, draft, None)
        if not zipfile.is_zipfile(draft):
            raise PostaggerError(f"{url} did not send a whole zip file. Try again.")

    log.info("Downloading %s", address)
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(address, None, target.name, target.parent, downloader=fetch_whole_zip)
    except requests.RequestException as error:
        if error.response is not None and error.response.status_code == 404:
            raise NotFoundError(f"There is nothing at {address}.") from None
        raise PostaggerError(
            f"Cannot download {address} ({type(error).__name__}). Check that you are online, "
            "or download it yourself and give its path."
        ) from None
