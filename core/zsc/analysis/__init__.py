"""Figures about a classifier's answers."""
