"""Quicker replacements for plain layers. `swap` puts them in."""
