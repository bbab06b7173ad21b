"""`auto`: the rules that derive an arm's settings from its corpus's fingerprint."""
