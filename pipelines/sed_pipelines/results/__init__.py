"""A study's output folder: filling it, and finding its arms again."""
