"""A study's jobs, and what each needs. The runners only walk it."""
