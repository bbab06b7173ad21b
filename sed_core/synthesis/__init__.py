"""Soundscapes mixed from isolated or generated sounds."""
