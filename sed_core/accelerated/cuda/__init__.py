"""Triton kernels for training. Each stands in for a few lines of torch, and is tested against them."""
