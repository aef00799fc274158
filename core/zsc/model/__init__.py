"""Fitting a model, predicting with it and storing it. `Classifier` is the door to all three."""
