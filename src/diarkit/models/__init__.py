"""Trained things and their files: the built-in network, the ONNX models and the non-speech GMM."""
