"""Getting the four benchmarks. `catalogue` only describes them, and imports nothing heavy."""
