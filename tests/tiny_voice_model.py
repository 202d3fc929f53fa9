"""An ONNX voice model with CAM++'s input and output, that measures the low bands' ripple."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

TYPICAL = np.linspace(1.08, 0.66, 40)  # of the example


def write_tiny_voice_model(path):
    # A higher voice has its harmonics further apart, so neighbouring bands differ more.
    steps = (np.eye(80, 40, -6) - np.eye(80, 40, -7)).astype(np.float32)
    constants = {"steps": steps, "typical": np.float32(TYPICAL)}
    nodes = [
        helper.make_node("MatMul", ["x", "steps"], ["ripple"]),
        helper.make_node("Abs", ["ripple"], ["size"]),
        helper.make_node("ReduceMean", ["size"], ["spread"], axes=[1], keepdims=0),
        helper.make_node("Sub", ["spread", "typical"], ["embedding"]),
    ]
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["N", "T", 80])
    embedding = helper.make_tensor_value_info("embedding", TensorProto.FLOAT, ["N", 40])
    graph = helper.make_graph(
        nodes,
        "tiny",
        [x],
        [embedding],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    opsets = [helper.make_opsetid("", 13)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
    return path
