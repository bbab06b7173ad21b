"""From audio to a network's input, and its shards."""
