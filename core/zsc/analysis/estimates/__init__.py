"""Estimating the accuracy, the true shares and their differences from checked rows, for audits and tables alike."""
