"""The parts of a flow that ask a model."""
