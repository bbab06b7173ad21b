"""The one training loop and its parts. `config` imports no torch."""
