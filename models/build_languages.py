"""Build models for eight more languages. It can be stopped, and goes on where it was.

Needs the `transformer` extra. The data folder holds ud/NAME for en_ewt and for each treebank in
languages/gold.py, and text/LANGUAGE/NAME.txt.gz, with a paragraph or a sentence on each line.
"""

import argparse
import json
import logging
from pathlib import Path

from languages.common_words import save_common_words
from languages.gold import LANGUAGES, main_part
from languages.stages import Language, train_teacher

import postagger
from postagger.io.downloads import cache_folder
from postagger.model.catalogue import BUNDLED, SCORES, bundled_path
from postagger.sentence import Sentence

# The names of the treebanks that score each model, as `ud:` takes them.
TREEBANKS = {
    "de": "German-GSD",
    "en": "English-EWT",
    "es": "Spanish-GSD",
    "fr": "French-GSD",
    "it": "Italian-MarkIT",
    "nl": "Dutch-Alpino",
    "pt": "Portuguese-Bosque",
    "ru": "Russian-Taiga",
    "uk": "Ukrainian-ParlaMint",
}


def save_scores(data: Path) -> None:
    """What `postagger models` shows."""

    def test_set(code: str) -> list[Sentence]:
        if code == "en":
            return postagger.read_corpus(data / "ud" / "en_ewt", "test")
        return main_part(data, code, "test")

    scores = {}
    for code in BUNDLED:
        columns = postagger.evaluate(test_set(code), bundled_path(code)).columns
        accuracy = {column: round(each["accuracy"], 4) for column, each in columns.items()}
        scores[code] = {"treebank": TREEBANKS[code], "accuracy": accuracy}
    SCORES.write_text(json.dumps(scores, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES), choices=list(LANGUAGES))
    parser.add_argument(
        "--words", type=int, default=2_000_000, help="the most to label in a language"
    )
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%T")
    logging.getLogger("postagger").setLevel(logging.INFO)
    (work := cache_folder() / "recipes" / "languages").mkdir(parents=True, exist_ok=True)

    train_teacher(options.data, teacher := work / "teacher.tagger")
    for code in options.languages:
        language = Language(code, options.data, work)
        language.finish(language.student(teacher, options.words), bundled_path(code))
    save_common_words()
    save_scores(options.data)


if __name__ == "__main__":
    main()
