"""Other tools, to compare zsc with. Each needs its own library."""
