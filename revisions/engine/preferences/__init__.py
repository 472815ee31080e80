"""A person's preferences, examples and habits."""
