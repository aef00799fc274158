"""What a plugin's author sees: the hooks, the protocols, the values that pass between stages, and the errors."""
