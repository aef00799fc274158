"""Answering rows as they come: the lines of standard input, and the batches of a data frame."""
