"""Bundle a new English model, unless it is behind the bundled one on the mean of the dev sets.

Usage: python models/choose_en.py DATA_FOLDER MODEL
"""

import sys
from pathlib import Path

from score_en import report

from postagger.io.outputs import replace_file
from postagger.model.catalogue import bundled_path


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, candidate = Path(sys.argv[1]), sys.argv[2]
    if report(data, "dev", candidate) < report(data, "dev", "en"):
        sys.exit("The bundled model is better, and stays.")
    with replace_file(bundled_path("en")) as stream:
        stream.write(Path(candidate).read_bytes())


if __name__ == "__main__":
    main()
