"""Values, refusals and the wording of messages."""
