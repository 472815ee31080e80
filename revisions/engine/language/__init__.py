"""What code knows of a language: facts, negations, hedges and limits in words."""
