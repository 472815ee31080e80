"""Critiques, comparisons, trust in the judge, and what keeps a version from going ahead unread."""
