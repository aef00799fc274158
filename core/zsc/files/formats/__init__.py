"""From bytes to rows and back, for each format."""
