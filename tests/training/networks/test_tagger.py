from collections import Counter

import numpy as np
import pytest
import torch

from postagger.features.words import Vocabulary
from postagger.kinds import KINDS
from postagger.settings import Request
from postagger.training.networks.layers import ACTIVATIONS
from postagger.training.networks.tagger import TaggerNetwork
from postagger.training.pretrained.word_table import WordTable
from support import TAGSETS, TINY, assert_export_matches

NETWORKS = ("mlp", "cnn", "rnn", "birnn", "lstm", "bilstm", "gru", "bigru")


@pytest.mark.parametrize(
    ("kind", "settings"),
    [(kind, {"layers": layers}) for kind in NETWORKS for layers in (1, 2)]
    + [("mlp", {"activation": name, "form_layers": 2}) for name in ACTIVATIONS]
    + [("bilstm", {"review_size": 16, "review_below": 0.999, "char_filters": 0})]
    + [("biscan", {}), ("biscan", {"window": 1, "dense_size": 24})],
)
def test_exported_scores_match_the_torch_network(kind, settings, sample):
    torch.manual_seed(0)
    chosen = Request(flags=TINY | settings).resolve(KINDS[kind])
    counts = Counter(form for each in sample[:20] for form in each.forms)
    vectors = np.random.default_rng(0).normal(size=(len(counts), 10)).astype(np.float32)
    table = WordTable(list(counts), Vocabulary.of(list(counts)), counts, (), vectors)
    network = TaggerNetwork(KINDS[kind], chosen, TAGSETS, table)
    for name, weights in network.named_parameters():
        # Larger recurrent weights make a random network chaotic, which magnifies any rounding.
        torch.nn.init.normal_(weights, std=0.15 if "weight_hh" in name else 0.3)
    torch.nn.init.zeros_(network.embedder.affixes.weight[-1])  # the unknown affix is never trained
    assert_export_matches(network, network.export(), sample[:40], KINDS[kind].scorer)


@pytest.mark.parametrize("kind", ["biscan", "cnn"])
def test_sixteen_bit_training_scores_the_same_words(kind, sample):
    torch.manual_seed(0)
    counts = Counter(form for each in sample for form in each.forms)
    table = WordTable(list(counts), Vocabulary.of(list(counts)), counts, ())
    network = TaggerNetwork(KINDS[kind], Request(flags=TINY).resolve(KINDS[kind]), TAGSETS, table)
    sentences = [each.forms for each in sample[:7]]
    exact = network.eval()(sentences)[0]["upos"]
    with torch.autocast("cpu", torch.bfloat16):
        halved = network(sentences)[0]["upos"]
    torch.testing.assert_close(halved.float(), exact, atol=0.01, rtol=0.02)
