"""Log-mel front ends and their shards."""
