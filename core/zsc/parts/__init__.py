"""Finding a part, checking its options, and checking what it returns."""
