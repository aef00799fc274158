"""A bundle."""
