"""The built-in bundles. Each is a plugin that uses only the public names of `zsc`."""
