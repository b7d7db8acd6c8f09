"""The CPU fast path: a PyTorch model, converted once, runs in int8 on ONNX Runtime."""
