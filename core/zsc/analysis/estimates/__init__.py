"""Estimating the accuracy and the true shares from checked rows."""
