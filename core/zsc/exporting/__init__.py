"""`zsc.export`: a folder that predicts and serves with no network, no cache and no torch."""
