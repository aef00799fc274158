"""What a table's rows and columns are: the header, the rows that are no records, and the texts."""
