"""Corpora, labels, scores and audio."""
