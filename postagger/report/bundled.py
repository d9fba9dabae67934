"""What `postagger models` tells of each bundled model."""

from collections.abc import Sequence

import msgspec

from postagger.model.catalogue import BUNDLED, bundled_path, bundled_scores
from postagger.model.file import open_model
from postagger.report.tables import Table, percent


class Described(msgspec.Struct):
    name: str
    language: str
    columns: list[str]
    treebank: str
    accuracy: dict[str, float]
    megabytes: float
    licence: str


def describe_models() -> list[Described]:
    described, scores = [], bundled_scores()
    for name, language in BUNDLED.items():
        path, scored = bundled_path(name), scores[name]
        manifest = open_model(path).manifest
        described.append(
            Described(
                name=name,
                language=language.name,
                columns=manifest.columns,
                treebank=scored.treebank,
                accuracy=scored.accuracy,
                megabytes=round(path.stat().st_size / 1e6, 1),
                licence=manifest.licence,
            )
        )
    return described


def models_table(models: Sequence[Described]) -> Table:
    columns = max((each.columns for each in models), key=len)
    rows = [
        [
            *(each.name, each.treebank, each.licence),
            *(percent(each.accuracy.get(column)) for column in columns),
            f"{each.megabytes:.1f}",
        ]
        for each in models
    ]
    return Table(["Name", "Treebank", "Licence", *map(str.upper, columns), "MB"], rows, labels=3)
