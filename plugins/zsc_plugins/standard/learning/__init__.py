"""Learning from examples what the earlier stages get wrong."""
