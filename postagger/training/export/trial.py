"""Trying out an encoder, so that one which cannot be used fails before training, not after."""

import copy
import io
from contextlib import redirect_stderr, suppress

import torch
from torch import nn

from postagger.model.file import ModelFile
from postagger.model.schema import Manifest
from postagger.settings import Settings
from postagger.tagging.scorers.runtime import load_graph
from postagger.training.examples import Tagsets
from postagger.training.export.transformer import encoder_graph
from postagger.training.networks.transformer import TransformerNetwork
from postagger.training.pretrained.loading import encoder_step

_SENTENCES = [["Dogs", "bark", "."], ["Go"]]
# Rounding to bytes moves the states by up to a tenth, and a miswired graph by their whole size.
_MOST_DRIFT = 0.5


def exportable_network(
    settings: Settings, tagsets: Tagsets, option: str = "--encoder"
) -> TransformerNetwork:
    """Take gradients through a shallow copy, export it, and compare its states with torch's."""
    network, name = TransformerNetwork(settings, tagsets, option), settings.encoder
    # The exporter prints the half-made graph when it gives up.
    with torch.random.fork_rng(devices=[]), redirect_stderr(io.StringIO()):
        with encoder_step(name, "cannot be trained on words alone"), torch.enable_grad():
            shallow = _shallow_copy(network).eval()
            total = torch.cat(list(shallow(_SENTENCES)[0].values()), 1).sum()
            torch.autograd.grad(total, list(shallow.trainable().values()), allow_unused=True)
        with encoder_step(name, "cannot be exported"), torch.no_grad():
            _compare_export(shallow)
    return network


def _shallow_copy(network: TransformerNetwork) -> TransformerNetwork:
    """The same weights, with only as many layers as it takes to meet each type of layer.

    Export takes time for each layer, and the later ones repeat the first.
    """
    shared = (*network.parameters(), network.pieces)
    shallow = copy.deepcopy(network, {id(each): each for each in shared})
    config = shallow.encoder.config
    types = getattr(config, "layer_types", None) or [None]
    depth = max(map(types.index, types)) + 1
    stacks = [
        module
        for module in shallow.encoder.modules()
        if isinstance(module, nn.ModuleList) and len(module) == config.num_hidden_layers
    ]
    with suppress(NotImplementedError):  # a config that cannot be cut short is tried whole
        for stack in stacks:
            config.num_hidden_layers = min(depth, len(stack))
            del stack[depth:]
    return shallow


def _compare_export(network: TransformerNetwork) -> None:
    manifest = Manifest(kind="transformer", scorer="transformer", tags=network.tagsets)
    exported = load_graph(ModelFile(manifest, {"encoder.onnx": encoder_graph(network)}), "encoder")
    table = network.encoder.get_input_embeddings().weight
    windows = [
        next(network.pieces.windows(_SENTENCES[1])).pieces,
        max(
            (each.pieces for each in network.pieces.windows(_SENTENCES[0] * network.longest)),
            key=len,
        ),
    ]
    for window in windows:
        pieces = torch.tensor([window])
        expected = network.encoder(pieces, attention_mask=torch.ones_like(pieces))[0]
        found = torch.from_numpy(exported(table[pieces].numpy())[0])
        drift = (found - expected).abs().mean() / expected.abs().mean()
        if not drift < _MOST_DRIFT:
            raise ValueError("the exported graph gives other results than the encoder")
