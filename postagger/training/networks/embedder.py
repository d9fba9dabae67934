"""From a form to a vector: its word embedding, hashed affixes and shape, characters and pieces."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from postagger.features.hashing import KeyIndex
from postagger.features.spelling import CHARACTER_IDS, Spelling
from postagger.features.words import AFFIX_BAGS, affix_hashes, form_inputs
from postagger.model.members import Members, pack, pack_words
from postagger.model.vectors import pack_vocabulary
from postagger.settings import Settings
from postagger.training.export.builder import FLOAT, INDEX, GraphBuilder, Scale
from postagger.training.export.network import pack_embeddings
from postagger.training.networks.layers import Dense, Dropout, Stored, stored_as
from postagger.training.pretrained.word_table import WordTable

_CHARACTER_SIZE = 24
# A hidden word mostly keeps its pretrained vector, as most unseen words will have one.
_VECTOR_HIDDEN_TOO = 0.25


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
        self.table, self.activation = table, settings.activation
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
        width += table.pieces.width if table.pieces else 0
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
        """The embeddings of each form's word, affixes, characters and pieces, side by side."""
        spelling = Spelling(forms)
        inputs = form_inputs(
            spelling, self.table.vocabulary, self.affix_index, self.filters is not None
        )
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
        if self.table.pieces is not None:
            parts.append(torch.as_tensor(self.table.pieces.embed(spelling.forms), device=device))
        return torch.cat(parts, 1)

    def stored(self) -> Stored:
        """All but the words, whose learned and pretrained parts `export_tables` makes one."""
        stored = stored_as("embedder.affixes", self.affixes)
        if self.characters is not None and self.filters is not None:
            stored |= stored_as("embedder.characters", self.characters)
            stored |= stored_as("embedder.filters", self.filters)
        for number, layer in enumerate(self.layers):
            assert isinstance(layer, Dense)
            stored |= layer.stored(f"embedder.layers.{number}")
        return stored

    def export_tables(self) -> Members:
        table = self.table
        rows = torch.arange(len(table.words) + 1, device=self.affixes.weight.device)[:, None]
        vectors = torch.cat([self.words(part)[:, 0] for part in rows.split(20_000)])
        return (
            pack_words("words", (word if word in table.readable else "" for word in table.words))
            | pack_embeddings(vectors)
            | pack_vocabulary(table.vocabulary)
            | pack(affixes=self.affix_index.keys)
        )

    def export_form(self, graph: GraphBuilder) -> tuple[str, Scale]:
        """Add what `forward` does to a graph. Returns the result, and a scale for its bytes."""
        words, affixes = graph.input(FLOAT, None, 2, None), graph.input(INDEX, None, None, None)
        bags = graph.op("Gather", graph.weight("embedder.affixes.weight"), affixes)
        parts = [words, graph.op("ReduceSum", bags, graph.constant([2]), keepdims=0)]
        if self.filters is not None:
            characters = graph.input(INDEX, None, None)
            places = graph.constant(np.arange(14)[:, None] + np.arange(3))
            trigrams = graph.op("Gather", characters, places, axis=1)
            embedded = graph.op("Gather", graph.weight("embedder.characters.weight"), trigrams)
            joined = graph.op("Reshape", embedded, graph.constant([0, 0, -1]))
            filtered = graph.layer(joined, "embedder.filters")
            parts.append(graph.op("ReduceMax", filtered, graph.constant([1]), keepdims=0))
        if self.table.pieces is not None:
            parts.append(graph.input(FLOAT, None, None))
        form = graph.op("Concat", *(graph.op("Flatten", part) for part in parts), axis=1)
        *input_scales, output_scale = self._byte_scales()
        for number, scale in enumerate(input_scales):
            form = graph.to_bytes(form, scale)
            form = graph.dense(form, f"embedder.layers.{number}", self.activation, scale)
        return form, output_scale

    def _byte_scales(self) -> list[Scale]:
        """For the input of each layer and for the output, a scale whose bytes span its values."""
        words = list(filter(None, self.table.words))
        values = [self.features(words[:2000] + words[2000 :: len(words) // 2000 + 1])]
        for layer in self.layers:
            values.append(layer(values[-1]))
        largest = (np.quantile(each.abs().cpu().numpy(), 0.99995) for each in values)
        return [Scale(max(float(each), 1e-6) / 127) for each in largest]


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
