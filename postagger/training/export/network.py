"""The members that networks of several sorts export alike."""

import numpy as np
import torch

from postagger.model.members import Members, pack
from postagger.training.export.builder import (
    BYTE,
    FLOAT,
    INDEX,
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


def window_graph(
    weights: Weights, layer: str, tables: int, activation: str, scale: Scale | None
) -> bytes:
    """A dense layer over windows. Its inputs are some tables, then each window's rows.

    The tables hold bytes on that `scale`, or else floats.
    """
    graph = GraphBuilder(weights)
    sources = [graph.input(BYTE if scale else FLOAT, None, None) for _ in range(tables)]
    windows = graph.input(INDEX, None, None)
    joined = graph.op("Concat", *(graph.op("Gather", each, windows) for each in sources), axis=2)
    flat = graph.op("Flatten", joined)
    return graph.finish(Value(graph.dense(flat, layer, activation, scale), FLOAT))
