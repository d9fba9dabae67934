"""From a form to a vector: its word embedding, hashed affixes and shape, and its characters."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from postagger.features.hashing import KeyIndex
from postagger.features.spelling import CHARACTER_IDS, Spelling
from postagger.features.words import AFFIX_BAGS, Vocabulary, affix_hashes, form_inputs
from postagger.settings import Settings

ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "sigmoid": nn.Sigmoid,
    "tanh": nn.Tanh,
    "relu": nn.ReLU,
    "leaky-relu": nn.LeakyReLU,
    "elu": nn.ELU,
    "prelu": nn.PReLU,
    "gelu": nn.GELU,
    "swish": nn.SiLU,
}
_CHARACTER_SIZE = 24
# A hidden word mostly keeps its pretrained vector, as most unseen words will have one.
_VECTOR_HIDDEN_TOO = 0.25


class Dropout(nn.Module):
    """Dropout with a mask from random bytes, which on a CPU is several times cheaper."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.threshold = min(255, round(256 * share))

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.threshold:
            return values
        words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
        noise = words.random_(-(2**63), None).view(torch.uint8)[: values.numel()]
        kept = (noise.view(values.shape) >= self.threshold).to(values.dtype)
        return values * kept.mul_(256 / (256 - self.threshold))


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, activation: str) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs)
        self.activation = ACTIVATIONS[activation]()

    def forward(self, values: Tensor) -> Tensor:
        activated: Tensor = self.activation(self.linear(values))
        return activated


@dataclass
class WordTable:
    """The words that a network knows, with what is known of each before training."""

    words: list[str]
    counts: Counter[str]
    vectors: np.ndarray | None = None  # [words, any width]
    # An earlier model's affixes. The vectors are then its word embeddings, and need no projection.
    inherited_affixes: np.ndarray | None = None


class WordEmbedding(nn.Module):
    """A learned part for words seen in training, plus a projection of the pretrained vector."""

    learned_rows: Tensor
    hide_chances: Tensor
    vectors: Tensor | None

    def __init__(self, table: WordTable, settings: Settings) -> None:
        super().__init__()
        counts = torch.tensor([0, *(table.counts[word] for word in table.words)])
        seen = counts > 0
        self.register_buffer("learned_rows", seen.cumsum(0) * seen, persistent=False)
        self.register_buffer("hide_chances", _hide_chances(counts, settings), persistent=False)
        self.learned = _zero_embedding(int(seen.sum()) + 1, settings.word_size)
        self.tuning = self.projection = vectors = None
        if table.vectors is not None:
            vectors = torch.from_numpy(np.pad(table.vectors, ((1, 0), (0, 0))))
            if table.inherited_affixes is None:
                self.projection = nn.Linear(vectors.shape[1], settings.word_size, bias=False)
                if settings.tune_embeddings:
                    self.tuning = _zero_embedding(int(seen.sum()) + 1, vectors.shape[1])
        self.register_buffer("vectors", vectors, persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        """[forms, 2] to [forms, 2, word_size]."""
        visible: Tensor | int = 1
        if self.training:
            # As for an unseen form, a hidden one falls back on its twin in another case.
            luck = torch.rand(len(rows), 1, device=rows.device)
            rows = torch.where(luck < self.hide_chances[rows], rows[:, 1:], rows)
            visible = luck >= self.hide_chances[rows]
            rows = rows * (luck >= self.hide_chances[rows] * _VECTOR_HIDDEN_TOO)
        learned_rows = self.learned_rows[rows] * visible
        embedded: Tensor = self.learned(learned_rows)
        if self.vectors is None:
            return embedded
        vectors = nn.functional.embedding(rows, self.vectors)
        if self.tuning is not None:
            vectors = vectors + self.tuning(learned_rows)
        return embedded + (vectors if self.projection is None else self.projection(vectors))


class Embedder(nn.Module):
    def __init__(self, table: WordTable, settings: Settings) -> None:
        super().__init__()
        self.word_list, self.vocabulary = table.words, Vocabulary.of(table.words)
        self.words = WordEmbedding(table, settings)
        keys, self._affix_chances = _choose_affixes(table, settings)
        self.affix_index, unknown = KeyIndex(keys), len(keys)
        self.affixes = nn.EmbeddingBag(
            unknown + 1, settings.affix_size, mode="sum", padding_idx=unknown
        )
        nn.init.zeros_(self.affixes.weight)
        self.characters = self.filters = None
        if settings.char_filters:
            self.characters = nn.Embedding(CHARACTER_IDS, _CHARACTER_SIZE)
            nn.init.normal_(self.characters.weight, std=0.3)
            self.filters = nn.Linear(3 * _CHARACTER_SIZE, settings.char_filters)
        width = 2 * settings.word_size + AFFIX_BAGS * settings.affix_size + settings.char_filters
        widths = [width, *[2 * settings.form_size] * (settings.form_layers - 1), settings.form_size]
        self.layers = nn.Sequential(
            *(Dense(inputs, outputs, settings.activation) for inputs, outputs in pairwise(widths))
        )
        self.dropout = Dropout(settings.dropout)

    def forward(self, forms: Sequence[str]) -> Tensor:
        """[forms, form_size]."""
        encoded: Tensor = self.layers(self.dropout(self.features(forms)))
        return encoded

    def features(self, forms: Sequence[str]) -> Tensor:
        """The embeddings of each form's word, affixes and characters, side by side."""
        inputs = form_inputs(forms, self.vocabulary, self.affix_index, self.filters is not None)
        device = self.affixes.weight.device
        affixes = torch.from_numpy(inputs.affixes)
        if self.training:
            hidden = torch.rand(len(forms), 1, 1) < self._affix_chances[affixes]
            affixes = affixes.masked_fill(hidden, len(self.affix_index.keys))
        parts = [
            self.words(torch.as_tensor(inputs.words, device=device)).flatten(1),
            self.affixes(affixes.to(device).flatten(0, 1)).view(len(forms), -1),
        ]
        if self.characters is not None and self.filters is not None:
            trigrams = torch.as_tensor(inputs.characters, device=device).unfold(1, 3, 1)
            parts.append(self.filters(self.characters(trigrams).flatten(2)).max(1).values)
        return torch.cat(parts, 1)


def _hide_chances(counts: Tensor, settings: Settings) -> Tensor:
    """The rarer a word or affix, the more often training hides it, as if it were unseen."""
    odds = settings.word_dropout / (1 - settings.word_dropout)
    return odds / (odds + counts.clamp(min=1))


def _choose_affixes(table: WordTable, settings: Settings) -> tuple[np.ndarray, Tensor]:
    """The sorted hashes of the affixes that most distinct words share, and chances to hide them."""
    if (keys := table.inherited_affixes) is not None:
        return keys, torch.zeros(len(keys) + 1)
    keys, counts = np.unique(affix_hashes(Spelling(list(table.counts))), return_counts=True)
    shared = np.count_nonzero(counts > 1)
    kept = np.sort(np.argsort(-counts, kind="stable")[: max(1, min(shared, settings.max_affixes))])
    return keys[kept], _hide_chances(torch.from_numpy(np.append(counts[kept] - 1, 0)), settings)


def _zero_embedding(rows: int, size: int) -> nn.Embedding:
    return nn.Embedding(rows, size, padding_idx=0, _weight=torch.zeros(rows, size))
