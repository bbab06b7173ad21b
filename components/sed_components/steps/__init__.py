"""One thin file a step. Each imports its heavy libraries only when it runs."""
