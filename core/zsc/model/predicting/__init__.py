"""Scoring texts with a fitted model and its students."""
