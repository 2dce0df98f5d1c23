"""Model bundles and inference on onnxruntime."""
