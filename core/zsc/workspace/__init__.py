"""The work on one file that the page shows: its classes, answers and results, kept on disk."""
