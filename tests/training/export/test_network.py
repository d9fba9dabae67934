from collections import Counter

import numpy as np
import pytest
import torch

from postagger.settings import resolve_settings
from postagger.training.export.network import export_network
from postagger.training.networks.embedder import ACTIVATIONS, WordTable
from postagger.training.networks.tagger import TaggerNetwork
from support import TAGSETS, TINY, assert_export_matches

NETWORKS = ("mlp", "cnn", "rnn", "birnn", "lstm", "bilstm", "gru", "bigru")


@pytest.mark.parametrize(
    ("kind", "settings"),
    [(kind, {"layers": layers}) for kind in NETWORKS for layers in (1, 2)]
    + [("mlp", {"activation": name, "form_layers": 2}) for name in ACTIVATIONS]
    + [("bilstm", {"review_size": 16, "review_below": 0.999, "char_filters": 0})],
)
def test_exported_scores_match_the_torch_network(kind, settings, sample):
    torch.manual_seed(0)
    chosen = resolve_settings(kind, None, TINY | settings)
    counts = Counter(form for each in sample[:20] for form in each.forms)
    vectors = np.random.default_rng(0).normal(size=(len(counts), 10)).astype(np.float32)
    network = TaggerNetwork(kind, chosen, TAGSETS, WordTable(list(counts), counts, vectors))
    for name, weights in network.named_parameters():
        # Larger recurrent weights make a random network chaotic, which magnifies any rounding.
        torch.nn.init.normal_(weights, std=0.15 if "weight_hh" in name else 0.3)
    torch.nn.init.zeros_(network.embedder.affixes.weight[-1])  # the unknown affix is never trained
    assert_export_matches(network, export_network(network, chosen), sample[:40])
