"""Sizes past which a file is refused. They are listed in docs/files.md."""

CELL_CHARACTERS = 10_000_000
COLUMNS = 16_000
JSON_DEPTH = 100
# A key that a record lacks is still a cell. Past this many such cells, one in a hundred must be filled.
JSON_ABSENT_CELLS = 2_000_000
LABELS_FILE_BYTES = 50 * 2**20
MAIL_BYTES = 200_000_000
WORKBOOK_UNPACKED_BYTES = 2**30

# These three are Excel's own.
XLSX_CELL_CHARACTERS = 32_767
XLSX_COLUMNS = 16_384
XLSX_ROWS = 1_048_576
