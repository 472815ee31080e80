"""One entry point for each kind of run."""
