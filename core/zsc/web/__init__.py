"""The two servers: `zsc open` for people, and `zsc serve` for programs."""
