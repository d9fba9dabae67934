"""From a fine-tuned transformer to the graphs that TransformerScorer runs."""

import logging
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, numpy_helper

from postagger.model.schema import TransformerStructure
from postagger.training.export.builder import OPSET, SAFE_WEIGHT, GraphBuilder, quantise
from postagger.training.export.network import head_graph, numpy_weights, pack_embeddings
from postagger.training.job import ScorerParts
from postagger.training.networks.transformer import TransformerNetwork


class _FromEmbeddings(torch.nn.Module):
    """The encoder without its table of pieces, which is stored in bytes beside the graph."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, embedded: torch.Tensor) -> Any:
        return self.encoder(inputs_embeds=embedded)[0]


def export_transformer(network: TransformerNetwork) -> ScorerParts:
    network.cpu().eval()
    table = network.encoder.get_input_embeddings().weight
    members = pack_embeddings(table)
    members["tokenizer.json"] = network.tokenizer_json.encode()
    members["encoder.onnx"] = _with_byte_products(_trace(network, table)).SerializeToString()
    network.heads.flatten()
    weights = numpy_weights(network.heads)
    for column in network.tagsets:
        members[f"head-{column}.onnx"] = head_graph(weights, column)
    structure = TransformerStructure(
        size=network.encoder.config.hidden_size, longest=network.longest
    )
    return ScorerParts(structure, members)


def encoder_graph(network: TransformerNetwork) -> bytes:
    """The graph from the vectors of pieces to their states."""
    table = network.encoder.get_input_embeddings().weight
    return _with_byte_products(_trace(network, table)).SerializeToString()


def _trace(network: TransformerNetwork, table: torch.Tensor) -> onnx.ModelProto:
    for noisy in ("torch.onnx", "torch.fx.experimental.symbolic_shapes", "onnxscript", "onnx_ir"):
        logging.getLogger(noisy).setLevel(logging.ERROR)
    network.encoder.set_attn_implementation("eager")
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _FromEmbeddings(network.encoder).eval(),
            # Given a view of the table, the exporter's quick tracer fails and its slow one is used.
            (table[:15].detach().reshape(3, 5, -1).clone(),),
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC},),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    # The exporter notes the source path of every operation, which is nobody else's business.
    for item in (model.graph, *model.graph.node, *model.graph.input, *model.graph.output):
        del item.metadata_props[:]
    del model.graph.value_info[:]
    return model


def _with_byte_products(model: onnx.ModelProto) -> onnx.ModelProto:
    """Multiply by each weight matrix in integers, with a scale for every piece.

    ONNX Runtime's own dynamic quantisation takes one scale from the whole batch, which would
    make a sentence's scores depend on its neighbours.
    """
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    graph = GraphBuilder({})
    rounded: dict[str, tuple[str, str]] = {}
    for node in _with_plain_weights(model, stored):
        if node.op_type != "MatMul" or node.input[1] not in stored:
            graph.nodes.append(node)
            continue
        if node.input[0] not in rounded:
            rounded[node.input[0]] = _round_rows(graph, node.input[0])
        values, row_scales = rounded[node.input[0]]
        whole, scales = quantise(numpy_helper.to_array(stored[node.input[1]]).T, SAFE_WEIGHT)
        product = graph.op(
            "MatMulIntegerToFloat",
            *(values, graph.constant(whole.T), graph.constant(1, np.float32)),
            *(graph.constant(scales), graph.constant(128, np.uint8)),
            domain="com.microsoft",
        )
        graph.op("Mul", product, row_scales)
        graph.nodes[-1].output[0] = node.output[0]
    used = {name for node in graph.nodes for name in node.input}
    kept = [tensor for name, tensor in stored.items() if name in used]
    described = onnx.helper.make_graph(
        graph.nodes, "encoder", model.graph.input, model.graph.output, kept + graph.initializers
    )
    opsets = [*model.opset_import, onnx.helper.make_opsetid("com.microsoft", 1)]
    return onnx.helper.make_model(described, opset_imports=opsets, ir_version=model.ir_version)


def _with_plain_weights(
    model: onnx.ModelProto, stored: dict[str, TensorProto]
) -> list[onnx.NodeProto]:
    """Carry out the transpositions of large weights, which the exporter leaves in the graph."""
    nodes = []
    for node in model.graph.node:
        if node.op_type == "Transpose" and len(getattr(stored.get(node.input[0]), "dims", ())) == 2:
            matrix = numpy_helper.to_array(stored[node.input[0]]).T
            stored[node.output[0]] = numpy_helper.from_array(matrix, node.output[0])
        else:
            nodes.append(node)
    return nodes


def _round_rows(graph: GraphBuilder, value: str) -> tuple[str, str]:
    largest = graph.op("ReduceMax", graph.op("Abs", value), graph.constant([-1]))
    floored = graph.op("Max", largest, graph.constant(1e-6, np.float32))
    scales = graph.op("Div", floored, graph.constant(127, np.float32))
    return graph.to_bytes(graph.op("Div", value, floored)), scales
