"""The science of sedlab. It knows nothing of stores, MLflow or Kubeflow."""
