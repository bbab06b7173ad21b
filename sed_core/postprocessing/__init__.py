"""From raw frame probabilities to filtered scores and events."""
