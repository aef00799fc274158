"""From a pipeline's name, a recipe file or settings to one resolved recipe and its built parts."""
