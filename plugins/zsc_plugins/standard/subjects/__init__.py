"""Finding a text's further subjects, for `multi_label`, by scoring its sentences and clauses."""
