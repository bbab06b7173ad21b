"""The networks. `config` imports no torch, so that planning stays quick."""
