"""The session in which a call runs: its device, caches, loaded models, progress bars and warnings."""
