"""Building an ONNX graph, in float32 or with int8 products."""

from typing import Any, NamedTuple

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

import zsc

_RUNTIME_OPS = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
_FLOAT_INPUTS = 16
_EVENING = 0.4


class Linear(NamedTuple):
    """A layer's weights (in, out) and bias, with the mean and root mean square of each input on ordinary text."""

    weight: zsc.Array
    bias: zsc.Array
    input_mean: zsc.Array
    input_rms: zsc.Array


def rounded_weights(weight: zsc.Array, bits: int) -> tuple[zsc.Array, zsc.Array]:
    """The weights in int8, and each column's step. With 7 bits, each pair of neighbours shares the range of one."""
    peak = np.abs(weight).max(axis=0)
    if bits == 7:
        peak = np.maximum(peak, np.abs(weight[:-1:2] + weight[1::2]).max(axis=0))
    step = peak / 127 + 1e-12
    return np.round(weight / step).astype(np.int8), step


class Graph:
    """Collects nodes. Each method returns the name of the value that it adds."""

    def __init__(self, bits: int | None, epsilon: float) -> None:
        self.bits, self.epsilon = bits, epsilon
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []
        self.inputs: list[Any] = []

    def input(self, name: str, shape: list[str | int], kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def finished(self, result: str) -> ModelProto:
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
        return helper.make_model(
            helper.make_graph(self.nodes, "encoder", self.inputs, [output], self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def split(self, value: str, count: int) -> list[str]:
        outputs = [f"{value}.{index}" for index in range(count)]
        self.nodes.append(helper.make_node("Split", [value], outputs, axis=-1))
        return outputs

    def norm(self, value: str, layer: Any) -> str:
        return self.op("LayerNormalization", value, layer.weight.numpy(), layer.bias.numpy(), epsilon=self.epsilon)

    def float_linear(self, value: str, layer: Linear) -> str:
        return self.op("Add", self.op("MatMul", value, layer.weight), layer.bias)

    def linear(self, value: str, layer: Linear) -> str:
        if self.bits is None:
            return self.float_linear(value, layer)

        # A few inputs are far larger than the rest and would use up the range, so they stay in float32.
        outliers = np.sort(np.argsort(-layer.input_rms * np.abs(layer.weight).max(axis=1))[:_FLOAT_INPUTS])

        # The others are evened out, and the weights take the difference on.
        weight_rms = np.sqrt(np.mean(layer.weight**2, axis=1))
        balance = (layer.input_rms + 1e-3) ** _EVENING / (weight_rms + 1e-6) ** (1 - _EVENING)
        weight, input_scale = layer.weight * balance[:, None], 1 / balance
        weight[outliers] = input_scale[outliers] = 0
        rounded, weight_step = rounded_weights(weight, self.bits)
        # The bias makes up for what rounding the weights does to the average input.
        bias = layer.bias + (layer.input_mean * input_scale) @ (weight - rounded * weight_step)

        tokens = self.op("Flatten", value, axis=2)
        product = self._int8_product(self.op("Mul", tokens, input_scale), rounded, weight_step)
        # A column of ones carries the bias, so that one pass over the output adds up all three terms.
        large = self.op("Gather", tokens, outliers.astype(np.int64), axis=1)
        padded = self.op("Pad", large, np.array([0, 0, 0, 1], np.int64), np.float32(1))
        total = self.op("Gemm", padded, np.vstack([layer.weight[outliers], bias]), product)
        shape = self.op("Concat", self.op("Shape", value, end=2), np.array([-1], np.int64), axis=0)
        return self.op("Reshape", total, shape)

    def _int8_product(self, tokens: str, weight: zsc.Array, weight_step: zsc.Array) -> str:
        """Each token has its own scale, so that a text's vector does not depend on its batch."""
        highest, lowest = (self.op(kind, tokens, axes=[1]) for kind in ("ReduceMax", "ReduceMin"))
        peak = self.op("Max", highest, self.op("Neg", lowest), np.float32(1e-12))
        step, zero = self.op("Mul", peak, np.float32(1 / 127)), np.uint8(128)
        zeros = self.op("Expand", zero, self.op("Shape", tokens, end=1))
        quantized = self.op("QuantizeLinear", tokens, self.op("Reshape", step, np.array([-1], np.int64)), zeros, axis=0)
        return self.op("MatMulIntegerToFloat", quantized, weight, step, weight_step, zero)

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name
