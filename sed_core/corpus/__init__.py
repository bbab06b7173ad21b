"""What a corpus is: clips, events, scores and splits."""
