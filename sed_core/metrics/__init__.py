"""PSDS and the F1 scores, on times in whole microseconds."""
