"""The state of a run: what to try next, and when to stop."""
