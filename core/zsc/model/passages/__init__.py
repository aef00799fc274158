"""Which part of a text speaks for each of its labels, and in what tone."""
