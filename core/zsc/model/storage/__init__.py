"""Saved models, and the pickles of earlier releases."""
