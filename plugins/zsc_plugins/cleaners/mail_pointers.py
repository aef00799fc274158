"""Knowing when a mail's point lies in the message below it. Unlike a header, this has no shape, so words must tell."""

import re

# "VS" marks a forward in Danish and Norwegian, whose subject is "Emne", but a reply in Finnish.
FORWARD_MARK = re.compile(
    r"(?:^|(?<=: ))(?:fwd?|wg|rv|tr|vb|vl|pd|enc|doorst|转发|転送|전달) ?:|^emne: vs:", re.IGNORECASE
)
FORWARDING = re.compile(
    r"forwarded|weitergeleit|reenv[ií]|transféré|réexpédié|inoltrat|doorgestuurd|encaminh"
    r"|videresend|vidarebefordr|przekazan|转发|転送",
    re.IGNORECASE,
)
_BELOW = re.compile(
    r"\b(?:below(?! (?:\W?\d|the |an? |my |zero|average))|in-?line|forward(?:ing|ed)|fyi"
    r"|(?:answers|comments|notes|replies|responses) (?:are )?(?:in|next to|under|within)"
    r"|unten|zur (?:info|kenntnis)|abajo|para (?:tu|su) información|ci-dessous|pour info|(?:qui|vedi|di) sotto"
    r"|hieronder|ter info|abaixo|nedenfor|nedan|til (?:info|orientering)|för kännedom|poniżej)\b",
    re.IGNORECASE,
)
# No word for yes, no, good or bad is here.
_EMPTY = """
    a about action advise all an and answer answers any are asap at attached below can check comment comments complaint
    could customer deal do find follow following for forward forwarded forwarding from fw fwd fyi handle have help here
    in info inline into is it look message my news of on one our out over passing please pls reminder replies reply
    response responses see sort take care thank thanks the this thoughts to up update updates with would you your yours
"""
_EMPTY_WORDS = frozenset(_EMPTY.split())
_NAME_AT_THE_END = re.compile(r", [A-Z][a-z]+\W{0,3}$")
_MOST_WORDS = 40


def says_nothing(message: str) -> bool:
    """Whether the message is no more than "FYI" or "Can you take a look at this?"."""
    words = re.findall(r"\w+|[\u2600-\U0001faff]", _NAME_AT_THE_END.sub("", message).lower())
    return _EMPTY_WORDS.issuperset(words)


def points_below(message: str) -> bool:
    """Whether the message is a note such as "My answers are in red, Tom" or "The app says:"."""
    is_short = len(message.split()) <= _MOST_WORDS
    return message.endswith(":") or (is_short and bool(_BELOW.search(message)))
