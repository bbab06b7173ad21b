"""The Kubeflow pipeline, and what its pods do."""
