"""Keep MaskNet as ONNX, which the product runs without waiting for torch to be imported.

The tensors keep their names, so the same file can be trained further.
"""

from pathlib import Path
from typing import Any

import onnx
import onnxscript.optimizer
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from fontclipstyler_core.models.masknet import STRIDE


def save_network(network: nn.Module, path: Path) -> None:
    """For a strip of (1, 3, H, W). The weights are stored as float16."""
    sides = {axis: STRIDE * torch.export.Dim(name, min=2, max=4096) for axis, name in ((2, "rows"), (3, "columns"))}
    example = torch.rand(1, 3, 4 * STRIDE, 12 * STRIDE)
    network = network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    program = torch.onnx.export(network, (example,), dynamic_shapes=(sides,), optimize=False, verbose=False)
    assert program
    onnxscript.optimizer.inline(program.model)
    onnxscript.optimizer.fold_constants(  # its other passes would merge the weights
        program.model, input_size_limit=8, should_fold=lambda node: False if node.op_type == "Transpose" else None
    )
    onnxscript.optimizer.remove_unused_nodes(program.model)
    model, weights = program.model_proto, network.state_dict()
    for tensor in model.graph.initializer:
        if (name := tensor.name) in weights:
            tensor.CopyFrom(numpy_helper.from_array(weights[name].half().numpy(), f"{name}:half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    # These hold tracebacks, with the paths of the machine that made the file.
    parts: list[Any] = [model, model.graph, *model.graph.node, *model.graph.input, *model.graph.output]
    for part in parts:
        part.ClearField("metadata_props")
    model.graph.ClearField("value_info")
    onnx.save(model, path)


def load_weights(path: Path) -> dict[str, Tensor]:
    tensors = (tensor for tensor in onnx.load(path).graph.initializer if tensor.name.endswith(":half"))
    return {tensor.name.removesuffix(":half"): torch.tensor(numpy_helper.to_array(tensor)) for tensor in tensors}
