"""A step's identity, execution, store and tracking."""

DEFAULT_STORE = "sedlab-store"
