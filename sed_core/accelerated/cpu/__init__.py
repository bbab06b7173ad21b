"""Compiled loops. Each stands in for a few lines of torch, and is tested against them."""
