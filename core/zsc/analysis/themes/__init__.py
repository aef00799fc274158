"""Finding the themes in texts that have no labels, or that their labels miss."""
