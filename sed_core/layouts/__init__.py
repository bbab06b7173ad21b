"""From a folder of audio with labels to a corpus."""
