"""The projects that the page shows: their files, questions, answers and results, kept on disk."""
