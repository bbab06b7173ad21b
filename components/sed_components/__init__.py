"""A step's identity, execution, store and tracking."""
