"""From what the user names (a file, folder, zip, `ud:` or `nltk:`) to the files of each part."""

import os
import re
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path, PurePosixPath

from postagger.corpus.formats import ReadOptions, detect_format, sample_lines
from postagger.corpus.named import fetch_treebank, find_nltk_corpus
from postagger.errors import PostaggerError
from postagger.io.inputs import PathLike, Source, files_under, read_lines
from postagger.io.notices import log

# The part of files whose names do not say train, dev or test.
UNSPLIT = "all"
_PART_NAMES = {
    "train": "train|training",
    "dev": "dev|devel|development|val|valid|validation|testa",
    "test": "test|testing|testb",
}
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|contents|contributing|changelog|changes|citation|notice)\b"
    r"|.*\.(md|xml|html?|json|log|pdf|docx?|xlsx?|tagger|checkpoint|py|sh|ya?ml|toml|png|map)$",
    re.IGNORECASE,
)
_CORPUS_SUFFIXES = (".conllu", ".conllup", ".conll", ".conllx", ".mrg", ".pos", ".tsv", ".csv")


def find_parts(corpus: PathLike, options: ReadOptions) -> dict[str, list[Source]]:
    name = os.fspath(corpus)
    if name.startswith("ud:"):
        path = fetch_treebank(name.removeprefix("ud:"))
    elif name.startswith("nltk:"):
        path = find_nltk_corpus(name.removeprefix("nltk:"))
    else:
        path = Path(name)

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
        return {UNSPLIT: [Source.of(name)]}
    return _sort_into_parts(name, dict(sorted(files.items())), options)


def local_files(corpus: object) -> list[PathLike]:
    """The files that an output must not replace. A corpus's folder may hold an earlier report."""
    if not isinstance(corpus, str | os.PathLike):
        return []
    if not os.path.isdir(corpus):
        return [corpus]
    return [file for file in files_under(Path(corpus)) if not _PAPERWORK.match(file.name)]


def _sort_into_parts(
    name: str, files: dict[str, Source], options: ReadOptions
) -> dict[str, list[Source]]:
    files = {key: file for key, file in files.items() if not re.search(r"(^|/)(\.|__MACOSX)", key)}
    candidates = {
        key: file
        for key, file in files.items()
        if not _PAPERWORK.match(PurePosixPath(key).name) and "not-to-release/" not in key
    }
    # The Penn Treebank holds the same text raw, tagged, parsed and combined.
    combined = {key: file for key, file in candidates.items() if key.startswith("combined/")}
    chosen = _corpus_files(combined or candidates, options)
    if any(_part(key) == "train" for key in chosen):
        # Beside a named training file, an unnamed one may well hold the test sentences too.
        chosen = [key for key in chosen if _part(key) != UNSPLIT]
    if not chosen:
        raise PostaggerError(f"{name} holds no corpus files.")
    if passed := sorted(files.keys() - set(chosen)):
        more = f" and {len(passed) - 5} more" if len(passed) > 5 else ""
        log.info("%s: passed over %s%s.", name, ", ".join(passed[:5]), more)
    parts: dict[str, list[Source]] = {part: [] for part in (UNSPLIT, *_PART_NAMES)}
    for key in chosen:
        parts[_part(key)].append(files[key])
    return {part: sources for part, sources in parts.items() if sources}


def _corpus_files(files: dict[str, Source], options: ReadOptions) -> list[str]:
    """Files in the folder's main format, and any that their names mark as corpus files."""
    formats = {key: format_of(file, options) for key, file in files.items()}
    counts = Counter(filter(None, formats.values()))
    if not counts:
        return list(files)  # reading them tells the user what is wrong
    main = counts.most_common(1)[0][0]
    suffixes = {files[key].suffix for key in files if formats[key] == main}

    def belongs(key: str, suffix: str) -> bool:
        """The signs: it is not plain text, it has the usual suffix, and it names a part."""
        signs = (formats[key] is not None) + (suffix in suffixes) + (_part(key) != UNSPLIT)
        return formats[key] == main or suffix in _CORPUS_SUFFIXES or signs >= 2

    return [key for key, file in files.items() if belongs(key, file.suffix)]


def format_of(file: Source, options: ReadOptions) -> str | None:
    """None for plain text, and an empty string for a file that cannot be decoded."""
    try:
        with closing(read_lines(file, options.encoding)) as lines:
            return detect_format(sample_lines(lines), file.suffix)
    except PostaggerError:
        return ""


def _part(key: str) -> str:
    for word in reversed(re.findall("[a-z]+", key.lower())):
        for part, names in _PART_NAMES.items():
            if re.fullmatch(names, word):
                return part
    return UNSPLIT
