"""The manifest of a model file. These names are the file's own: to rename one needs a migration.

A new field needs a default that describes the models which exist, and then no migration. A field
that a later release added is passed over.
"""

from typing import Any, Literal

import msgspec

FORMAT = 2


class VectorStructure(msgspec.Struct, kw_only=True):
    # Whether it has piece vectors, and whether their spellings tell capitals from small letters.
    pieces: Literal["", "cased", "uncased"] = ""


class NetworkStructure(VectorStructure, kw_only=True):
    characters: bool = False


class NeuralStructure(NetworkStructure, kw_only=True):
    layers: int
    # A recurrent network has directions, a cell and a size. Any other has a reach for each layer.
    directions: int = 0
    cell: str = ""
    size: int = 0
    reaches: list[int] = []
    # The probability under which a word is reviewed, or 0 where there is no review layer.
    review_below: float = 0
    review_reach: int = 0


class ScanStructure(NetworkStructure, kw_only=True):
    size: int
    reach: int


class BaselineStructure(VectorStructure, kw_only=True):
    # Whether it has short vectors, of pieces or else of listed words.
    vectors: bool = False


class LinearStructure(BaselineStructure, kw_only=True):
    templates: list[str]


class ChainStructure(LinearStructure, kw_only=True):
    # How many earlier tags a transition depends on.
    order: Literal[1, 2]


class NeighborStructure(BaselineStructure, kw_only=True):
    neighbors: int


class TransformerStructure(msgspec.Struct, kw_only=True):
    size: int
    longest: int


class TrainingData(msgspec.Struct, kw_only=True, omit_defaults=True):
    digest: str = ""
    sentences: int = 0
    words: int = 0
    model_labelled_words: int | None = None
    vector_coverage: float | None = None
    fine_tuned_from: TrainingData | None = None


class Epoch(msgspec.Struct, kw_only=True):
    epoch: int
    loss: float
    gradient_norm: float
    # Over the labelled words of all tag columns together.
    dev: float | None = None


class Agreement(msgspec.Struct, kw_only=True):
    """Each combination has the number of a tag in each leading column, and then in the own one."""

    leaders: list[str]
    combinations: list[tuple[int, ...]]


class Manifest(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    kind: str
    scorer: str
    tags: dict[str, list[str]]
    # One of the structures above, as plain values. The scorer says which.
    structure: dict[str, Any] = {}
    temperatures: dict[str, float] = {}
    penn_quotes: bool = False
    # The columns that have no fixed set of tags: lemma, or none.
    derived: list[str] = []
    # For each column that follows others, the tags that go together.
    agreement: dict[str, Agreement] = {}
    # Where the first column's two best scores are closer than this, the others have a say in it.
    doubt_margin: float = 0
    # The settings that took effect. One that is not here had its default.
    settings: dict[str, Any] = {}
    data: TrainingData = msgspec.field(default_factory=TrainingData)
    dev: dict[str, float] = {}
    history: list[Epoch] = []
    licence: str = ""
    version: str = ""

    @property
    def columns(self) -> list[str]:
        return [*self.tags, *self.derived]
