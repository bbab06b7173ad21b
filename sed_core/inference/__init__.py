"""Running a trained model, and keeping it as a folder."""
