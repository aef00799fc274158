"""The client of a chat server. It knows nothing of labels."""
