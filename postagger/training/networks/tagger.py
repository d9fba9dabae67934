"""The network behind every neural kind but `transformer`: embedder, encoder and heads."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from pkgutil import resolve_name

import numpy as np
import torch
from torch import Tensor

from postagger.kinds import Kind
from postagger.settings import Settings
from postagger.training.examples import Tagsets
from postagger.training.export.builder import GraphBuilder
from postagger.training.export.network import head_graph
from postagger.training.job import ScorerParts
from postagger.training.networks.base import Network, make_heads
from postagger.training.networks.embedder import Embedder
from postagger.training.networks.encoder import ContextEncoder
from postagger.training.networks.layers import Dropout, Stored, stored_as
from postagger.training.networks.reviewer import Reviewer
from postagger.training.networks.word_table import WordTable


class TaggerNetwork(Network):
    def __init__(self, kind: Kind, settings: Settings, tagsets: Tagsets, table: WordTable) -> None:
        super().__init__()
        assert kind.encoder is not None
        self.tagsets = tagsets
        self.embedder = Embedder(table, settings)
        make_encoder = resolve_name(f"postagger.training.networks.{kind.encoder.name}")
        self.encoder: ContextEncoder = make_encoder(settings, **kind.encoder.arguments)
        self.dropout = Dropout(settings.dropout)
        self.heads = make_heads(self.encoder.width, tagsets)
        self.reviewer = None
        if settings.review_size:
            self.reviewer = Reviewer(self.encoder.width, settings, tagsets)

    def forward(self, sentences: Sequence[list[str]]) -> list[dict[str, Tensor]]:
        lengths = np.array([len(forms) for forms in sentences])
        distinct: dict[str, int] = defaultdict(count().__next__)
        rows = self.tensor(np.fromiter(map(distinct.__getitem__, chain(*sentences)), np.int64))
        forms = self.embedder(list(distinct))  # [distinct forms, form_size]
        states = self.dropout(self.encoder(forms.index_select(0, rows), lengths))  # [words, width]
        scores = {column: head(states) for column, head in self.heads.items()}
        if self.reviewer is None:
            return [scores]
        views = self.dropout(self.reviewer.view(forms).tanh().index_select(0, rows))
        return [scores, self.reviewer(scores, states, views, lengths)]

    def fingerprint(self) -> str:
        """A digest of the words and of the vectors that stay fixed while training."""
        state = hashlib.sha256(self.embedder.table.vocabulary.table.data)
        if (vectors := self.embedder.words.vectors) is not None:
            state.update(vectors.numpy().data)
        return state.hexdigest()

    def stored(self) -> Stored:
        """Every parameter that the graphs hold. Export and `--from` both go by this."""
        stored = self.embedder.stored() | self.encoder.stored() | stored_as("heads", self.heads)
        return stored | (self.reviewer.stored() if self.reviewer else {})

    @torch.no_grad()
    def export(self) -> ScorerParts:
        """The tables and graphs that NeuralScorer runs."""
        self.eval()
        encoder, reviewer = self.encoder, self.reviewer
        weights = {name: value.detach().cpu().numpy() for name, value in self.stored().items()}
        members, structure = self.embedder.export_tables(), encoder.structure()
        structure.characters = self.embedder.filters is not None

        graph = GraphBuilder(weights)
        form, step = self.embedder.export_form(graph)
        cached = [part.export_form(graph, form, step) for part in (encoder, reviewer) if part]
        members["form.onnx"] = graph.finish(*cached)
        for number in range(structure.layers):
            members[f"layer{number}.onnx"] = encoder.export_layer(weights, number)
        for column in self.tagsets:
            members[f"head-{column}.onnx"] = head_graph(
                weights, f"heads.{column}", encoder.state_step, with_sureness=reviewer is not None
            )
        if reviewer is not None:
            members |= reviewer.export_graphs(weights)
            structure.review_below, structure.review_reach = reviewer.below, reviewer.reach
        return ScorerParts(structure, members)
