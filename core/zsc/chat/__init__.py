"""Prompts for a chat model and the reading of its replies, whether they go by a server or are pasted."""
