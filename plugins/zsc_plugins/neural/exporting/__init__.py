"""Putting a converted model into an export."""
