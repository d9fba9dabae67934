"""From a trained network to the graphs and tables that NeuralScorer runs."""

from typing import Any

import numpy as np
import torch

from postagger.model.file import Members, pack, pack_words
from postagger.settings import Settings
from postagger.tagging.scorers.recurrence import STATE_SCALE
from postagger.training.export.builder import BYTE, FLOAT, INDEX, GraphBuilder, Weights, quantise
from postagger.training.job import ScorerParts
from postagger.training.networks.embedder import Embedder
from postagger.training.networks.encoders import RecurrentEncoder
from postagger.training.networks.tagger import TaggerNetwork

# A form's share of the gates is cached in bytes, which keeps the cache in the processor's own.
# They reach 10.6 each way, by when a gate is long since saturated.
_GATE_STEP = 1 / 12


def numpy_weights(module: torch.nn.Module) -> Weights:
    return {name: value.cpu().numpy() for name, value in module.state_dict().items()}


def pack_embeddings(table: torch.Tensor) -> Members:
    vectors, scales = quantise(table.detach().cpu().numpy(), 127)
    return pack(word_vectors=vectors, word_scales=scales)


def head_graph(
    weights: Weights, module: str, step: float | None = None, *, with_sureness: bool = False
) -> bytes:
    graph = GraphBuilder(weights)
    states = graph.input(BYTE if step else FLOAT, None, weights[f"{module}.weight"].shape[1])
    outputs = [scores := graph.layer(states, module, step)]
    if with_sureness:  # on rows this short, Softmax takes twice as long
        across = graph.constant([1])
        odds = graph.op("Exp", graph.op("Sub", scores, graph.op("ReduceMax", scores, across)))
        outputs.append(graph.op("Reciprocal", graph.op("ReduceSum", odds, across, keepdims=0)))
    return graph.finish(*((name, FLOAT) for name in outputs))


@torch.no_grad()
def export_network(network: TaggerNetwork, settings: Settings) -> ScorerParts:
    network.eval()
    weights, encoder, reviewer = numpy_weights(network), network.encoder, network.reviewer
    words, vocabulary = network.embedder.word_list, network.embedder.vocabulary
    # The learned and the pretrained part of each word become one row.
    rows = network.tensor(np.arange(len(words) + 1))[:, None]
    table = torch.cat([network.embedder.words(part)[:, 0] for part in rows.split(20_000)])
    members = pack_words("words", words) | pack_embeddings(table)
    members |= pack(word_keys=vocabulary.index.keys, word_rows=vocabulary.table)
    members |= pack(affixes=network.embedder.affix_index.keys)
    members["form.onnx"] = _form_graph(weights, network, settings)
    structure: dict[str, Any] = {
        "characters": settings.char_filters > 0,
        "layers": settings.layers,
        "directions": 0,
        "review_below": reviewer.below if reviewer else 0,
    }
    step = STATE_SCALE if isinstance(encoder, RecurrentEncoder) else None
    for number in range(settings.layers):
        if isinstance(encoder, RecurrentEncoder):
            structure.update(cell=encoder.cell, directions=encoder.directions, size=encoder.size)
            layer = _step_graph(weights, encoder, number)
        else:
            structure["reaches"] = encoder.reaches
            layer = _window_graph(weights, f"encoder.layers.{number}", [FLOAT], settings)
        members[f"layer{number}.onnx"] = layer
    for column in network.tagsets:
        members[f"head-{column}.onnx"] = head_graph(
            weights, f"heads.{column}", step, with_sureness=reviewer is not None
        )
        if reviewer is not None:
            members[f"revise-{column}.onnx"] = head_graph(weights, f"reviewer.heads.{column}")
    if reviewer is not None:
        structure["review_reach"] = reviewer.reach
        members["review.onnx"] = _window_graph(weights, "reviewer.layer", [BYTE, BYTE], settings)
    return ScorerParts("neural", structure, members)


def _form_graph(weights: Weights, network: TaggerNetwork, settings: Settings) -> bytes:
    """All that depends on the form alone, down to the first layer's input projection."""
    graph = GraphBuilder(weights)
    words, affixes = graph.input(FLOAT, None, 2, None), graph.input(INDEX, None, None, None)
    bags = graph.op("Gather", graph.weight("embedder.affixes.weight"), affixes)
    parts = [words, graph.op("ReduceSum", bags, graph.constant([2]), keepdims=0)]
    if settings.char_filters:
        characters = graph.input(INDEX, None, None)
        places = graph.constant(np.arange(14)[:, None] + np.arange(3))
        trigrams = graph.op("Gather", characters, places, axis=1)
        embedded = graph.op("Gather", graph.weight("embedder.characters.weight"), trigrams)
        joined = graph.op("Reshape", embedded, graph.constant([0, 0, -1]))
        filtered = graph.layer(joined, "embedder.filters")
        parts.append(graph.op("ReduceMax", filtered, graph.constant([1]), keepdims=0))
    form = graph.op("Concat", *(graph.op("Flatten", part) for part in parts), axis=1)
    *steps, step = _byte_steps(network.embedder)
    for number, each in enumerate(steps):
        form = graph.to_bytes(form, each)
        form = graph.dense(form, f"embedder.layers.{number}", settings.activation, each)

    projected: tuple[str, int] = form, FLOAT
    if isinstance(encoder := network.encoder, RecurrentEncoder):
        form, sides = graph.to_bytes(form, step), []
        for name in _sides(encoder, 0):
            bias = graph.weight(f"{name}.bias_ih_l0")
            if encoder.cell != "gru":
                bias = graph.op("Add", bias, graph.weight(f"{name}.bias_hh_l0"))
            sides.append(graph.byte_linear(form, [f"{name}.weight_ih_l0"], bias=bias, step=step))
        projected = graph.to_bytes(graph.stack(sides, [1]), _GATE_STEP), BYTE
    outputs = [projected]
    if network.reviewer is not None:
        view = graph.op("Tanh", graph.layer(form, "reviewer.view", step))
        outputs.append((graph.to_bytes(view), BYTE))
    return graph.finish(*outputs)


def _byte_steps(embedder: Embedder) -> list[float]:
    """For the input of each layer and for the output, a step at which bytes span its values."""
    words = embedder.word_list
    values = [embedder.features(words[:2000] + words[2000 :: len(words) // 2000 + 1])]
    for layer in embedder.layers:
        values.append(layer(values[-1]))
    largest = (np.quantile(each.abs().cpu().numpy(), 0.99995) for each in values)
    return [max(float(each), 1e-6) / 127 for each in largest]


def _window_graph(weights: Weights, module: str, tables: list[int], settings: Settings) -> bytes:
    graph = GraphBuilder(weights)
    sources = [graph.input(element, None, None) for element in tables]
    windows = graph.input(INDEX, None, None)
    joined = graph.op("Concat", *(graph.op("Gather", each, windows) for each in sources), axis=2)
    flat = graph.op("Flatten", joined)
    step = STATE_SCALE if tables[0] == BYTE else None
    return graph.finish((graph.dense(flat, module, settings.activation, step), FLOAT))


def _sides(encoder: RecurrentEncoder, layer: int) -> list[str]:
    return [f"encoder.layers.{layer}.{side}" for side in range(encoder.directions)]


def _step_graph(weights: Weights, encoder: RecurrentEncoder, layer: int) -> bytes:
    """One step of all directions at once. States and cells are [directions, sentences, size]."""
    graph, sides = GraphBuilder(weights), _sides(encoder, layer)
    given = graph.op("Gather", graph.input(BYTE, None, None), graph.input(INDEX, None, None))
    if not layer:
        given = graph.from_bytes(given, _GATE_STEP)
    state = graph.input(BYTE, None, None, encoder.size)

    def project(value: str, *parts: str, with_bias: bool = True) -> str:
        matrices = ([f"{side}.weight_{part}_l0" for part in parts] for side in sides)
        product = graph.byte_linear(value, *matrices)
        if not with_bias:
            return product
        biases = [
            graph.op("Sum", *(graph.weight(f"{side}.bias_{part}_l0") for part in parts))
            for side in sides
        ]
        return graph.op("Add", product, graph.stack(biases, [0, 1]))

    if encoder.cell == "gru":
        new = _gru(graph, project(given, "ih") if layer else given, project(state, "hh"), state)
        return graph.finish((graph.to_bytes(new), BYTE))
    if layer:
        gates = project(graph.op("Concat", given, state, axis=2), "ih", "hh")
    else:
        gates = graph.op("Add", project(state, "hh", with_bias=False), given)
    if encoder.cell == "rnn":
        return graph.finish((graph.to_bytes(graph.op("Tanh", gates)), BYTE))
    new, cell = _lstm(graph, gates, graph.input(FLOAT, None, None, encoder.size))
    return graph.finish((graph.to_bytes(new), BYTE), (cell, FLOAT))


def _lstm(graph: GraphBuilder, gates: str, cell: str) -> tuple[str, str]:
    admit, keep, candidate, emit = graph.split(gates, 4)
    kept = graph.op("Mul", graph.op("Sigmoid", keep), cell)
    admitted = graph.op("Mul", graph.op("Sigmoid", admit), graph.op("Tanh", candidate))
    cell = graph.op("Add", kept, admitted)
    return graph.op("Mul", graph.op("Sigmoid", emit), graph.op("Tanh", cell)), cell


def _gru(graph: GraphBuilder, given: str, remembered: str, state: str) -> str:
    inputs, recalled = graph.split(given, 3), graph.split(remembered, 3)
    reset, update = (graph.op("Sigmoid", graph.op("Add", inputs[n], recalled[n])) for n in (0, 1))
    new = graph.op("Tanh", graph.op("Add", inputs[2], graph.op("Mul", reset, recalled[2])))
    change = graph.op("Sub", graph.from_bytes(state), new)
    return graph.op("Add", new, graph.op("Mul", update, change))
