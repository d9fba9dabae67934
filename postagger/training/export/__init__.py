"""From torch's weights to the ONNX graphs that tagging runs, and back."""
