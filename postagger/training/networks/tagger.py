"""The network behind every neural kind but `transformer`: embedder, encoder and heads."""

import hashlib
from collections.abc import Iterable, Sequence
from pkgutil import resolve_name

import numpy as np
import torch
from torch import Tensor

from postagger.features.batch import Batch
from postagger.kinds import Kind
from postagger.model.schema import NeuralStructure
from postagger.model.vectors import pack_pieces
from postagger.settings import Settings
from postagger.training.examples import Tagsets
from postagger.training.export.builder import GraphBuilder
from postagger.training.export.network import head_graph
from postagger.training.export.settling import Observed, settled_forms
from postagger.training.job import ScorerParts
from postagger.training.networks.base import Network
from postagger.training.networks.embedder import Embedder
from postagger.training.networks.encoder import ContextEncoder
from postagger.training.networks.heads import Heads
from postagger.training.networks.layers import Dropout, Stored
from postagger.training.networks.reviewer import Reviewer
from postagger.training.pretrained.word_table import WordTable

_ROUND_SIZE = 64


class TaggerNetwork(Network):
    def __init__(self, kind: Kind, settings: Settings, tagsets: Tagsets, table: WordTable) -> None:
        super().__init__()
        assert kind.encoder is not None
        self.tagsets = tagsets
        self.embedder = Embedder(table, settings)
        make_encoder = resolve_name(f"postagger.training.networks.{kind.encoder.name}")
        self.encoder: ContextEncoder = make_encoder(settings, **kind.encoder.arguments)
        self.dropout = Dropout(settings.dropout)
        self.heads = Heads(self.encoder.width, tagsets)
        self.reviewer = None
        if settings.review_size:
            self.reviewer = Reviewer(self.encoder.width, settings, tagsets)

    def forward(self, sentences: Sequence[list[str]]) -> list[dict[str, Tensor]]:
        batch = Batch.of(sentences)
        if not torch.is_autocast_enabled("cpu"):
            return self._stages(batch)
        words = len(batch.numbers)
        stages = self._stages(_rounded_up(batch))
        return [{column: scores[:words] for column, scores in each.items()} for each in stages]

    def _stages(self, batch: Batch) -> list[dict[str, Tensor]]:
        forms, rows = self.embedder(batch.forms), self.tensor(batch.numbers)
        states = self.dropout(self.encoder(forms, rows, batch.lengths))  # [words, width]
        scores = {column: head(states) for column, head in self.heads.items()}
        if self.reviewer is None:
            return [scores]
        views = self.dropout(self.reviewer.view(forms).tanh().index_select(0, rows))
        return [scores, self.reviewer(scores, states, views, batch.lengths)]

    def _observe(self, batch: Batch) -> Observed:
        states = self.encoder(self.embedder(batch.forms), self.tensor(batch.numbers), batch.lengths)
        tags = [head(states).cpu().numpy().argmax(1) for head in self.heads.values()]
        return Observed(batch, states.cpu().numpy(), tags)

    def fingerprint(self) -> str:
        """A digest of the words and of the vectors that stay fixed while training."""
        state = hashlib.sha256(self.embedder.table.vocabulary.table.data)
        if (vectors := self.embedder.words.vectors) is not None:
            state.update(vectors.numpy().data)
        if (pieces := self.embedder.table.pieces) is not None:
            state.update(pieces.vectors.data)
        return state.hexdigest()

    def stored(self) -> Stored:
        """Every parameter that the graphs hold. Export and `--from` both go by this."""
        stored = self.embedder.stored() | self.encoder.stored() | self.heads.stored("heads")
        return stored | (self.reviewer.stored() if self.reviewer else {})

    @torch.no_grad()
    def export(self, sample: Iterable[Batch] = ()) -> ScorerParts:
        """The tables and graphs that the scorer runs. `sample` is text like that of training."""
        self.eval()
        encoder, reviewer = self.encoder, self.reviewer
        for heads in self.modules():
            if isinstance(heads, Heads):
                heads.flatten()
        weights = {name: value.detach().cpu().numpy() for name, value in self.stored().items()}
        members, structure = self.embedder.export_tables(), encoder.structure()
        structure.characters = self.embedder.filters is not None
        if (pieces := self.embedder.table.pieces) is not None:
            members |= pack_pieces(pieces, structure)

        graph = GraphBuilder(weights)
        form, scale = self.embedder.export_form(graph)
        cached = encoder.export_form(graph, form, scale)
        cached += reviewer.export_form(graph, form, scale) if reviewer else []
        members["form.onnx"] = graph.finish(*cached)
        members |= encoder.export_graphs(weights, scale)
        for column in self.tagsets:
            members[f"head-{column}.onnx"] = head_graph(
                weights, f"heads.{column}", encoder.state_scale, with_sureness=reviewer is not None
            )
        if encoder.settles_forms and encoder.state_scale:
            members |= settled_forms(map(self._observe, sample), encoder.width, encoder.state_scale)
        if reviewer is not None:
            assert isinstance(structure, NeuralStructure)
            members |= reviewer.export_graphs(weights)
            structure.review_below, structure.review_reach = reviewer.below, reviewer.reach
        return ScorerParts(structure, members)


def _rounded_up(batch: Batch) -> Batch:
    """With idle forms and one-word sentences at its end, up to round numbers of forms and words.

    oneDNN compiles a 16-bit product anew for each shape, which takes longer than to run it.
    """
    forms, words = (-len(each) % _ROUND_SIZE for each in (batch.forms, batch.numbers))
    return Batch(
        batch.forms + batch.forms[:1] * forms,
        np.pad(batch.numbers, (0, words)),
        np.pad(batch.lengths, (0, words), constant_values=1),
    )
