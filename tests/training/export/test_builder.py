import numpy as np

import postagger


def test_integer_weights_cannot_saturate_sixteen_bits(en, model_of):
    import onnx

    largest = [
        np.abs(onnx.numpy_helper.to_array(tensor).astype(int)).max()
        for model in (en.model, postagger.load(model_of("transformer")).model)
        for name, data in model.members.items()
        if name.endswith(".onnx")
        for tensor in onnx.load_model_from_string(data).graph.initializer
        if tensor.data_type == onnx.TensorProto.INT8
    ]
    assert len(largest) > 10
    assert 2 * 255 * max(largest) < 2**15
