"""From what the user names (files, folders, zips, `ud:` or `nltk:`) to the files of each part."""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from postagger.corpus.formats import ReadOptions, detect_format
from postagger.corpus.named import locate
from postagger.corpus.part_names import UNSPLIT, Mark, mark_parts
from postagger.errors import PostaggerError
from postagger.io.inputs import PathLike, Source, files_under
from postagger.io.notices import log

_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|contents|contributing|changelog|changes|citation|notice)\b"
    r"|.*\.(md|xml|html?|json|log|pdf|docx?|xls|tagger|checkpoint|py|sh|ya?ml|toml|png|map)$",
    re.IGNORECASE,
)
_CORPUS_SUFFIXES = (
    ".conllu",
    ".conllup",
    ".conll",
    ".conllx",
    ".mrg",
    ".pos",
    ".tsv",
    ".csv",
    ".vrt",
    ".psd",
)
_UNREADABLE = "unreadable"


class CorpusFile(NamedTuple):
    source: Source
    # The name that the user gave: this file, or what holds it.
    corpus: str
    part: str
    # The set that it belongs to: a folder such as `train/`, or else the file alone.
    group: str


def find_files(corpora: Sequence[PathLike], options: ReadOptions) -> list[CorpusFile]:
    """Several names, as from a shell's glob, are sorted into parts as a folder's files are."""
    names = list(dict.fromkeys(os.fspath(corpus) for corpus in corpora))
    parts = _parts_of_names(names)
    return [
        file._replace(part=parts[name], group=name)
        if name in parts and file.part == UNSPLIT
        else file
        for name in names
        for file in _files_of(name, options)
    ]


def files_read(corpora: Iterable[object]) -> list[PathLike]:
    """The files that an output must not replace. A corpus's folder may hold an earlier report."""
    files: list[PathLike] = []
    for corpus in corpora:
        if isinstance(corpus, str | os.PathLike):
            path = locate(corpus, fetch=False)
            held = files_under(path) if path.is_dir() else []
            files += [path, *(file for file in held if not _PAPERWORK.match(file.name))]
    return files


def _parts_of_names(names: Sequence[str]) -> dict[str, str]:
    """A lone name, or several of one part, is the user's own choice whatever it is called."""
    paths = {name: Path(name).absolute().parts for name in names if os.path.exists(name)}
    levels = zip(*(path[:-1] for path in paths.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    relative = {name: "/".join(path[shared:]) for name, path in paths.items()}
    marks = mark_parts(relative.values())
    parts = {name: marks[path].part for name, path in relative.items() if path in marks}
    return parts if len({parts.get(name) for name in names}) > 1 else {}


def _files_of(name: str, options: ReadOptions) -> list[CorpusFile]:
    path = locate(name)
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): Source(file) for file in files_under(path)}
    elif path.suffix.lower() == ".zip" and path.exists():
        try:
            with zipfile.ZipFile(path) as archive:
                members = [member for member in archive.namelist() if not member.endswith("/")]
        except zipfile.BadZipFile:
            raise PostaggerError(f"{path} is not a zip file, or is cut short.") from None
        roots = {member.partition("/")[0] for member in members} - {"__MACOSX"}
        root = f"{roots.pop()}/" if len(roots) == 1 else ""
        files = {member.removeprefix(root): Source(path, member) for member in members}
    else:
        return [CorpusFile(Source.of(name), name, UNSPLIT, name)]
    return _sort_into_parts(name, dict(sorted(files.items())), options)


def _sort_into_parts(name: str, files: dict[str, Source], options: ReadOptions) -> list[CorpusFile]:
    files = {
        key: file for key, file in files.items() if not re.search(r"(^|/)(\.|~\$|__MACOSX)", key)
    }
    candidates = {
        key: file
        for key, file in files.items()
        if not _PAPERWORK.match(PurePosixPath(key).name) and "not-to-release/" not in key
    }
    # Beside text files, a workbook is more likely someone's notes.
    as_text = {key: file for key, file in candidates.items() if file.suffix != ".xlsx"}
    candidates = as_text or candidates
    # The Penn Treebank holds the same text raw, tagged, parsed and combined.
    combined = {key: file for key, file in candidates.items() if key.startswith("combined/")}
    chosen = _corpus_files(combined or candidates, options)
    marks = mark_parts(chosen)
    if any(mark.part == "train" for mark in marks.values()):
        # Beside a named training file, an unnamed one may well hold the test sentences too.
        chosen = list(marks)
    if not chosen:
        raise PostaggerError(f"{name} holds no corpus files.")
    if passed := sorted(files.keys() - set(chosen)):
        log.info("%s: passed over %s.", name, listed(passed))
    found = {key: marks.get(key) or Mark(UNSPLIT, key, (), ()) for key in chosen}
    return [
        CorpusFile(files[key], name, mark.part, os.path.join(name, mark.group))
        for key, mark in found.items()
    ]


def listed(names: Collection[str]) -> str:
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(list(names)[:5]) + more


def _corpus_files(files: dict[str, Source], options: ReadOptions) -> list[str]:
    """Files in the folder's main format, and any that their names mark as corpus files."""
    formats = {key: _format_name(file, options) for key, file in files.items()}
    counts = Counter(name for name in formats.values() if name not in (None, _UNREADABLE))
    if not counts:
        return list(files)  # reading them tells the user what is wrong
    main, marks = counts.most_common(1)[0][0], mark_parts(files)
    suffixes = {files[key].suffix for key in files if formats[key] == main}

    def belongs(key: str, suffix: str) -> bool:
        """The signs: it is not plain text, it has the usual suffix, and it names a part."""
        signs = (formats[key] is not None) + (suffix in suffixes) + (key in marks)
        return formats[key] == main or suffix in _CORPUS_SUFFIXES or signs >= 2

    return [key for key, file in files.items() if belongs(key, file.suffix)]


def _format_name(file: Source, options: ReadOptions) -> str | None:
    try:
        format = detect_format(file, options.encoding)
    except PostaggerError:
        return _UNREADABLE
    return format.name if format else None
