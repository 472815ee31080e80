"""Rubrics, their checks, and criteria as people type them."""
