"""Telling people and MLflow what jobs do."""
