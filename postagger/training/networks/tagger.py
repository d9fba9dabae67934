"""The network behind every neural kind but `transformer`: embedder, encoder and heads."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
import torch
from torch import Tensor, nn

from postagger.errors import UsageError
from postagger.features.hashing import neighbours
from postagger.settings import Settings
from postagger.training.examples import Tagsets
from postagger.training.networks.base import Network, make_heads
from postagger.training.networks.embedder import Dense, Dropout, Embedder, WordTable
from postagger.training.networks.encoders import make_encoder, over_windows

_VIEW_SIZE = 64


class Reviewer(nn.Module):
    """A wide layer over the states and forms around a word, run only where a head is in doubt."""

    def __init__(self, width: int, settings: Settings, tagsets: Tagsets) -> None:
        super().__init__()
        self.reach, self.below = settings.window, settings.review_below
        self.view = nn.Linear(settings.form_size, _VIEW_SIZE)
        inputs = (2 * self.reach + 1) * (width + _VIEW_SIZE)
        self.layer = Dense(inputs, settings.review_size, settings.activation)
        self.dropout = Dropout(settings.dropout)
        self.heads = make_heads(settings.review_size, tagsets)

    def forward(
        self, scores: dict[str, Tensor], states: Tensor, views: Tensor, lengths: np.ndarray
    ) -> dict[str, Tensor]:
        doubts = {c: each.detach().softmax(1).amax(1) < self.below for c, each in scores.items()}
        doubtful = torch.stack(list(doubts.values())).any(0).nonzero()[:, 0]
        windows = neighbours(lengths, self.reach, doubtful.cpu().numpy())
        reviewed = self.dropout(self.layer(over_windows(torch.cat([states, views], 1), windows)))
        return {
            c: scores[c].index_add(0, doubtful, head(reviewed) * doubts[c][doubtful, None])
            for c, head in self.heads.items()
        }


class TaggerNetwork(Network):
    def __init__(self, kind: str, settings: Settings, tagsets: Tagsets, table: WordTable) -> None:
        super().__init__()
        self.tagsets = tagsets
        self.embedder = Embedder(table, settings)
        self.encoder = make_encoder(kind, settings)
        self.dropout = Dropout(settings.dropout)
        self.heads = make_heads(self.encoder.width, tagsets)
        self.reviewer = None
        if settings.review_size:
            if not kind.startswith("bi"):
                raise UsageError("review_size is for birnn, bilstm and bigru: it looks both ways.")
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
        state = hashlib.sha256("\n".join(self.embedder.word_list).encode())
        if (vectors := self.embedder.words.vectors) is not None:
            state.update(vectors.numpy().data)
        return state.hexdigest()
