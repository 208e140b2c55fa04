"""Reading, adapting and writing ONNX graphs."""
