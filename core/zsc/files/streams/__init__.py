"""Answering the lines of standard input as they come."""
