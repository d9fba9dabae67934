"""Building small ONNX graphs whose weights keep their stored names and torch's layout."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from postagger.tagging.scorers.runtime import STATE_SCALE, STATE_ZERO

FLOAT, INDEX = TensorProto.FLOAT, TensorProto.INT64
BYTE, SHORT = TensorProto.UINT8, TensorProto.INT16
OPSET = 20
Weights = Mapping[str, np.ndarray]

# Without VNNI, x86 adds pairs of uint8 x int8 products in 16 bits, where they can saturate.
# With weights of seven bits they cannot: 2 * 255 * 63 < 32768.
SAFE_WEIGHT = 63
_ACTIVATIONS = {
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "relu": "Relu",
    "leaky-relu": "LeakyRelu",
    "elu": "Elu",
    "gelu": "Gelu",
}


class Value(NamedTuple):
    """A value in a graph, and the type of its elements."""

    name: str
    element: int


class Scale(NamedTuple):
    """The byte `b` stands for the value `(b - zero) * step`."""

    step: float
    zero: int = STATE_ZERO


# For values from -1 to 1.
UNIT = Scale(STATE_SCALE)


def quantise(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `largest`, and a scale for each row."""
    scales = (np.abs(matrix).max(1).clip(1e-9) / largest).astype(np.float32)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class GraphBuilder:
    """Values are known by name. ONNX Runtime folds the work on weights when it loads."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._numbers = count()

    def input(self, element: int, *shape: int | None) -> str:
        self._inputs.append(helper.make_tensor_value_info(self._name(), element, shape))
        return self._inputs[-1].name

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [self._name()], **attributes))
        return self.nodes[-1].output[0]

    def split(self, value: str, parts: int) -> list[str]:
        names = [self._name() for _ in range(parts)]
        self.nodes.append(helper.make_node("Split", [value], names, axis=-1, num_outputs=parts))
        return names

    def constant(self, value: Any, dtype: type | None = None, name: str = "") -> str:
        array = np.asarray(value, dtype)
        self.initializers.append(numpy_helper.from_array(array, name or self._name()))
        return self.initializers[-1].name

    def weight(self, name: str) -> str:
        return self.op("Cast", self.constant(self._weights[name], np.float16, name), to=FLOAT)

    def byte_linear(
        self, value: str, *stack: Sequence[str], bias: str = "", scale: Scale = UNIT
    ) -> str:
        """Multiply values held as bytes by a matrix, in exact integers.

        Each item of `stack` names matrices laid side by side. Several items take a state each.
        """
        wholes, scales = [], []
        for names in stack:
            matrices = [self._weights[name] for name in names]
            whole, row_scales = quantise(np.hstack(matrices), SAFE_WEIGHT)
            edges = np.cumsum([matrix.shape[1] for matrix in matrices])[:-1]
            named = zip(names, np.hsplit(whole, edges), strict=True)
            parts = [self.constant(part, name=name) for name, part in named]
            wholes.append(self.op("Transpose", self.op("Concat", *parts, axis=1)))
            scales.append(self.constant(row_scales, name=f"{names[0]}.scale"))
        if len(stack) > 1:
            wholes, scales = [self.stack(wholes, [0])], [self.stack(scales, [0, 1])]
        step, zero = self._byte_scale(scale)
        inputs = value, wholes[0], step, scales[0], zero, *(["", bias] if bias else [])
        return self.op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def stack(self, values: Sequence[str], new_axes: list[int]) -> str:
        """Add axes to each value, and join them along the first of those."""
        widened = [self.op("Unsqueeze", value, self.constant(new_axes)) for value in values]
        return self.op("Concat", *widened, axis=new_axes[0])

    def layer(self, value: str, module: str, scale: Scale | None = None) -> str:
        """Apply the `nn.Linear` of that name: to floats, or to bytes on that `scale`."""
        weight, bias = f"{module}.weight", self.weight(f"{module}.bias")
        if scale is not None:
            return self.byte_linear(value, [weight], bias=bias, scale=scale)
        product = self.op("MatMul", value, self.op("Transpose", self.weight(weight)))
        return self.op("Add", product, bias)

    def dense(self, value: str, module: str, activation: str, scale: Scale | None = None) -> str:
        """Apply the `Dense` of that name."""
        value = self.layer(value, f"{module}.linear", scale)
        if activation == "prelu":
            return self.op("PRelu", value, self.weight(f"{module}.activation.weight"))
        if activation == "swish":
            return self.op("Mul", value, self.op("Sigmoid", value))
        return self.op(_ACTIVATIONS[activation], value)

    def to_bytes(self, value: str, scale: Scale = UNIT) -> str:
        return self.op("QuantizeLinear", value, *self._byte_scale(scale))

    def from_bytes(self, value: str, scale: Scale = UNIT) -> str:
        return self.op("DequantizeLinear", value, *self._byte_scale(scale))

    def _byte_scale(self, scale: Scale) -> tuple[str, str]:
        return self.constant(scale.step, np.float32), self.constant(scale.zero, np.uint8)

    def finish(self, *outputs: Value) -> bytes:
        described = [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs]
        graph = helper.make_graph(self.nodes, "tagger", self._inputs, described, self.initializers)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        serialised: bytes = model.SerializeToString()
        return serialised

    def _name(self) -> str:
        return f"#{next(self._numbers)}"


def read_weights(graph: bytes) -> dict[str, np.ndarray]:
    """The named weights of a graph that GraphBuilder made, as floats again."""
    tensors = onnx.load_model_from_string(graph).graph.initializer
    if any(tensor.data_location == TensorProto.EXTERNAL for tensor in tensors):
        raise ValueError("the graph refers to another file")
    stored = {each.name: numpy_helper.to_array(each) for each in tensors if each.name[0] != "#"}
    weights = {}
    for name, array in stored.items():
        if array.dtype == np.int8:
            # A recurrent layer's two matrices may share the scales of the first.
            owner = name if f"{name}.scale" in stored else name.replace("weight_hh", "weight_ih")
            weights[name] = array * stored[f"{owner}.scale"][:, None]
        elif not name.endswith(".scale"):
            weights[name] = array.astype(np.float32)
    return weights
