"""The user's labels: their names, their levels, and whether they are a scale or a question."""
