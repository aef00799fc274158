"""Tables of shares, from lists or from files, and the workbook and the web page that show them."""
