"""Sources, and the claims that are checked against them."""
