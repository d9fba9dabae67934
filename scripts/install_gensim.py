"""Install gensim into the Python that runs this. It needs a C and a C++ compiler.

gensim 4.4 has no wheel for Python 3.14, and its source archive holds C files from a Cython too old
for that. With those files gone, its build makes new ones. The archive lacks the source of one
module, for `LevenshteinSimilarityIndex`, so that is left out. postagger does not use it.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PIP = [sys.executable, "-m", "pip", "--quiet"]


def drop_lines(path: Path, word: str) -> None:
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    path.write_text("".join(line for line in lines if word not in line), encoding="utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = "--no-deps", "--no-binary", "gensim", "--dest", folder
        subprocess.run([*PIP, "download", *options, "gensim==4.4.0"], check=True)
        (archive,) = Path(folder).iterdir()
        shutil.unpack_archive(archive, folder, filter="data")
        source = Path(folder, archive.name.removesuffix(".tar.gz"))
        for module in source.rglob("*.pyx"):
            for suffix in (".c", ".cpp"):
                module.with_suffix(suffix).unlink(missing_ok=True)
        drop_lines(source / "setup.py", "fastss")
        drop_lines(source / "gensim/similarities/__init__.py", "levenshtein")
        subprocess.run([*PIP, "install", source], check=True)


if __name__ == "__main__":
    main()
