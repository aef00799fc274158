"""Excel workbooks, read and written a row at a time."""
