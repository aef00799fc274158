"""`python -m zsc`."""

from zsc.cli import main

main()
