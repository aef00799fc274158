"""What a model needs for later files: a sketch of the texts that it has met, and classes that came after its fit."""
