"""The cleaners, which take out of a text what would mislead the models."""

import zsc
from zsc_plugins.cleaners.capitals import Capitals
from zsc_plugins.cleaners.emoji_words import Emoji
from zsc_plugins.cleaners.extract import Extract
from zsc_plugins.cleaners.mail import Email
from zsc_plugins.cleaners.markup import Markup
from zsc_plugins.cleaners.non_answers import NonAnswers


@zsc.hookimpl
def zsc_cleaners() -> dict[str, type]:
    return {
        "markup": Markup,
        "email": Email,
        "capitals": Capitals,
        "emoji": Emoji,
        "non-answers": NonAnswers,
        "extract": Extract,
    }
