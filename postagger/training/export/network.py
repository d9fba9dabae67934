"""The members that networks of several sorts export alike."""

from collections.abc import Sequence

import numpy as np
import torch

from postagger.model.members import Members, pack
from postagger.training.export.builder import (
    BYTE,
    FLOAT,
    INDEX,
    UNIT,
    GraphBuilder,
    Scale,
    Value,
    Weights,
    quantise,
)


def numpy_weights(module: torch.nn.Module) -> Weights:
    return {name: value.cpu().numpy() for name, value in module.state_dict().items()}


def pack_embeddings(table: torch.Tensor) -> Members:
    vectors, scales = quantise(table.detach().cpu().numpy(), 127)
    return pack(word_vectors=vectors, word_scales=scales.astype(np.float16))


def head_graph(
    weights: Weights, module: str, scale: Scale | None = None, *, with_sureness: bool = False
) -> bytes:
    graph = GraphBuilder(weights)
    states = graph.input(BYTE if scale else FLOAT, None, weights[f"{module}.weight"].shape[1])
    outputs = [scores := graph.layer(states, module, scale)]
    if with_sureness:  # on rows this short, Softmax takes twice as long
        across = graph.constant([1])
        odds = graph.op("Exp", graph.op("Sub", scores, graph.op("ReduceMax", scores, across)))
        outputs.append(graph.op("Reciprocal", graph.op("ReduceSum", odds, across, keepdims=0)))
    return graph.finish(*(Value(name, FLOAT) for name in outputs))


def window_graph(weights: Weights, layer: str, tables: Sequence[int], activation: str) -> bytes:
    """A dense layer over windows. Its inputs are tables of these types, then each window's rows."""
    graph = GraphBuilder(weights)
    sources = [graph.input(element, None, None) for element in tables]
    windows = graph.input(INDEX, None, None)
    joined = graph.op("Concat", *(graph.op("Gather", each, windows) for each in sources), axis=2)
    flat = graph.op("Flatten", joined)
    scale = UNIT if tables[0] == BYTE else None
    return graph.finish(Value(graph.dense(flat, layer, activation, scale), FLOAT))
