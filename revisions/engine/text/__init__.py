"""Markdown as blocks and sentences; edits, the diff and merging."""
