"""What a text is written to, whole or a part at a time."""
