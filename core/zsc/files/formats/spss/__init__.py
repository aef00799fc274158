"""SPSS's .sav files."""
