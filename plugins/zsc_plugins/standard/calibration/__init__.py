"""Confidence, abstention and warnings for any recipe, from how a text's scores compare with its neighbours'."""
