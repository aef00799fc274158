"""What both of LOTClass's steps ask the masked model for."""

# How many words the model proposes for each place.
SUBSTITUTES = 50


def is_content_word(word: str) -> bool:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return len(word) > 1 and word.isalpha() and word not in ENGLISH_STOP_WORDS
