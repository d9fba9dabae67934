"""A comparison's finished models, kept in the cache until it ends, so that it can be resumed."""

import hashlib
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from postagger import __version__
from postagger.errors import PostaggerError
from postagger.experiments.trials import Trained, Trial
from postagger.io.downloads import cache_folder
from postagger.io.notices import log
from postagger.model.file import SUFFIXES, ModelFile, open_model
from postagger.model.members import pack
from postagger.settings import HUGGING_FACE


class FinishedModels:
    def __init__(self) -> None:
        self._folder, self._is_writable = cache_folder() / "compare", True

    def _path(self, trial: Trial) -> Path:
        """Named by all that the model depends on, so that no changed setting or corpus finds it."""
        job = trial.job
        named = (job.settings.embeddings.removeprefix(HUGGING_FACE), job.settings.encoder)
        roots = [Path(name) for name in named if name]
        paths = filter(os.path.isfile, (p for root in roots for p in (root, *root.glob("*"))))
        files = sorted((path.stat().st_size, path.stat().st_mtime) for path in paths)
        described = [__version__, job.kind.name, job.settings, [*job.tagsets, *job.derived], files]
        described += [trial.data_key, list(map(zlib.crc32, trial.segmenter.values()))]
        key = hashlib.sha256(msgspec.json.encode(described)).hexdigest()
        return self._folder / f"{key[:24]}{SUFFIXES[0]}"

    def has(self, trial: Trial) -> bool:
        return os.path.isfile(self._path(trial))

    def load(self, trial: Trial) -> Trained:
        saved = open_model(self._path(trial))
        seconds = msgspec.json.decode(saved.members.pop("seconds.json"))
        return Trained(ModelFile(saved.manifest, saved.members), seconds)

    def save(self, trial: Trial, model: ModelFile, seconds: float) -> None:
        if not self._is_writable:
            return
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            replace(model, members=model.members | pack(seconds=seconds)).save(self._path(trial))
        except OSError, PostaggerError:
            self._is_writable = False
            log.warning("Cannot write in %s, so this run cannot be resumed.", self._folder)

    def forget(self, trials: Iterable[Trial]) -> None:
        for trial in trials:
            with suppress(OSError):
                self._path(trial).unlink()
