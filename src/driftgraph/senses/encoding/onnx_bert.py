"""BERT and the RoBERTas on a processor, without PyTorch: their weights as an ONNX graph that multiplies in 8 bits.

Each layer is (Devlin et al. 2019)

    h = LayerNorm(x + Attention(x Q, x K, x V) O),    y = LayerNorm(h + GELU(h U) D)

Every piece is rounded on a scale of its own, so a use's vector does not depend on what is encoded beside it.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from driftgraph.senses.encoding.models import SAFETENSORS, Model, refuse_surplus

_MICROSOFT = "com.microsoft"
# Without VNNI, x86 adds two products in 16 bits, which weights of more than 7 bits would overflow.
_WEIGHT_STEPS = 63
_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}


class _Weights:
    """A safetensors file, by the names that its weights have without a task's head."""

    def __init__(self, file: Path) -> None:
        self._file, self._names, self._read = safe_open(file, "numpy"), {}, set[str]()
        for stored in self._file.keys():  # noqa: SIM118 (not a dict)
            name = stored.removeprefix("bert.").removeprefix("roberta.")
            for old, new in _OLD_NAMES.items():
                name = name.replace(old, new)
            self._names[name] = stored

    def __getitem__(self, name: str) -> np.ndarray:
        self._read.add(name)
        return self._file.get_tensor(self._names[name]).astype(np.float32)

    def unread(self) -> set[str]:
        return self._names.keys() - self._read

    def rows(self, name: str, rows: np.ndarray) -> np.ndarray:
        """The table of pieces is most of the file, and few of its rows are ever needed."""
        table, (distinct, which) = self._file.get_slice(self._names[name]), np.unique(rows, return_inverse=True)
        return np.concatenate([table[row : row + 1] for row in distinct.tolist()]).astype(np.float32)[which]


class _Graph:
    """Values go by their names. Each method adds nodes, and returns the name of what they compute."""

    def __init__(self, weights: _Weights, heads: int, epsilon: float) -> None:
        self.weights, self.heads, self.epsilon = weights, heads, epsilon
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        names = []
        for each in inputs:
            if not isinstance(each, str):
                self.constants.append(numpy_helper.from_array(each, f"constant{len(self.constants)}"))
            names.append(each if isinstance(each, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(operator, names, [f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def spread(self, made_by: str, *matrices: str) -> np.ndarray:
        """A few dimensions of a LayerNorm's output are huge, and would take up all of a byte's range. They are
        divided by this, and the `matrices` multiplied (as in Xiao et al. 2023, but from the weights alone).
        """
        gain = np.abs(self.weights[f"{made_by}.LayerNorm.weight"]).clip(1e-3)
        use = np.mean([(self.weights[f"{name}.weight"] ** 2).mean(axis=0) for name in matrices], axis=0)
        return np.sqrt(gain / use.clip(1e-12))

    def rounded(self, x: str, spread: np.ndarray | None = None) -> Callable[[str], str]:
        """Round `x` to bytes once, and return the function that multiplies it by a named matrix."""
        x = x if spread is None else self.node("Mul", x, 1 / spread)
        largest = self.node("ReduceMax", self.node("Abs", x), np.array([-1]))
        largest = self.node("Max", largest, np.array(1e-9, np.float32))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        whole = self.node("QuantizeLinear", self.node("Div", x, largest), step, zero)

        def times(name: str) -> str:
            matrix = self.weights[f"{name}.weight"] * (1 if spread is None else spread)
            steps = (np.abs(matrix).max(axis=1) / _WEIGHT_STEPS).clip(1e-12)
            matrix = (matrix / steps[:, None]).round().astype(np.int8).T
            product = self.node("MatMulIntegerToFloat", whole, matrix, step, steps, zero, domain=_MICROSOFT)
            return self.node("Mul", product, largest)

        return times

    def output(self, name: str, x: str, skipped: str) -> str:
        """LayerNorm(skipped + x W + b)"""
        parts = (self.weights[f"{name}.{part}"] for part in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias"))
        x = self.rounded(x)(f"{name}.dense")
        return self.node("SkipLayerNormalization", x, skipped, *parts, epsilon=self.epsilon, domain=_MICROSOFT)

    def at(self, x: str, wanted: str) -> str:
        return self.node("GatherND", x, wanted, batch_dims=1)

    def layer(self, x: str, number: int, wanted: str | None) -> str:
        """With `wanted`, only those pieces are computed, though they attend to all."""
        name = f"encoder.layer.{number}"
        query, key, value = matrices = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        spread = self.spread(f"encoder.layer.{number - 1}.output" if number else "embeddings", *matrices)
        times = self.rounded(x, spread)
        keys, values = times(key), times(value)
        if wanted:
            x = self.at(x, wanted)
            times = self.rounded(x, spread)
        biases = np.concatenate([self.weights[f"{matrix}.bias"] for matrix in matrices])
        heard = self.node(
            "MultiHeadAttention", times(query), keys, values, biases, num_heads=self.heads, domain=_MICROSOFT
        )
        x, widening = self.output(f"{name}.attention.output", heard, x), f"{name}.intermediate.dense"
        wide = self.rounded(x, self.spread(f"{name}.attention.output", widening))(widening)
        wide = self.node("BiasGelu", wide, self.weights[f"{widening}.bias"], domain=_MICROSOFT)
        return self.output(f"{name}.output", wide, x)


def _serialized(graph: _Graph, layers: range, width: int) -> bytes:
    gain, shift = (graph.weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias"))
    x, kept = graph.node("LayerNormalization", "embedded", gain, shift, epsilon=graph.epsilon), []
    for number in range(layers[-1] - 1):
        x = graph.layer(x, number, None)
        kept += [graph.at(x, "wanted")] if number + 1 in layers else []
    mean = graph.node("Mean", *kept, graph.layer(x, layers[-1] - 1, "wanted"))
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["passage", "piece", width]),
        helper.make_tensor_value_info("wanted", TensorProto.INT64, ["passage", "own", 1]),
    ]
    output = helper.make_tensor_value_info(mean, TensorProto.FLOAT, ["passage", "own", width])
    whole = helper.make_graph(graph.nodes, "bert", inputs, [output], graph.constants)
    versions = [helper.make_opsetid("", 18), helper.make_opsetid(_MICROSOFT, 1)]
    return helper.make_model(whole, opset_imports=versions, ir_version=9).SerializeToString()


class OnnxBert:
    """Each call runs on one thread, and several threads may call at once."""

    def __init__(self, model: Model, layers: range) -> None:
        config, self._weights = model.config, _Weights(model.file(SAFETENSORS))
        # The RoBERTas count positions from past their padding's id.
        first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        self._positions = self._weights["embeddings.position_embeddings.weight"][first:]
        self._positions += self._weights["embeddings.token_type_embeddings.weight"][0]
        graph = _Graph(self._weights, config["num_attention_heads"], config.get("layer_norm_eps", 1e-12))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            _serialized(graph, layers, model.width), options, providers=["CPUExecutionProvider"]
        )
        refuse_surplus(model, self._weights.unread(), layers[-1])

    def __call__(self, ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """For passages of one length, the mean over the layers at the `wanted` pieces: [passage, wanted, width]."""
        embedded = self._weights.rows("embeddings.word_embeddings.weight", ids) + self._positions[: ids.shape[1]]
        return self._session.run(None, {"embedded": embedded, "wanted": wanted[..., None]})[0]
