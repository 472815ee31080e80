"""The prompts, and the reading of replies."""
