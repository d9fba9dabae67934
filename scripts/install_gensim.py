"""Install gensim into the Python that runs this. It needs a C and a C++ compiler.

gensim 4.4 has no wheel for Python 3.14, and its source archive holds C files from a Cython too old
for that. With those files gone, its build makes new ones.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PIP = [sys.executable, "-m", "pip", "--quiet"]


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
        subprocess.run([*PIP, "install", source], check=True)


if __name__ == "__main__":
    main()
