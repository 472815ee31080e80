"""Plans, estimates and hand-overs."""
