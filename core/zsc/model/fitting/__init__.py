"""Fitting a model. `steps` runs the four steps in a row."""
