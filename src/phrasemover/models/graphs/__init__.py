"""ONNX graphs: built from a checkpoint, or adapted from a model's own export, and then cached."""
