"""Taking the greeting, the signature and the disclaimers off one message."""

import re
from functools import cache
from itertools import dropwhile, groupby

LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pl", "sv"]

_MORE_SIGN_OFFS = (
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)", r"(?:many )?thanks(?: again| in advance)?",
    r"thanks (?:and|&) (?:best |kind )?regards", r"(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?",
    "cheers", "rgds", "br", "respectfully",
)  # fmt: skip
_GREETING = re.compile(
    r"(?i:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)|hallo|sehr geehrte[rs]?|hola|bonjour)"
    r"(?:[ /](?:[A-Z][\w.]*|there|all|team|support|customer|service|sir|or|madam|everyone|und)){0,4} ?[,!:.]?"
    r"|To whom it may concern[,:]?"
)
_ABOUT_THE_MAIL = re.compile(r"\bthis (?:e-?mail|message|communication|transmission)\b|\bdiese e-?mail\b", re.I)
_BOILERPLATE = re.compile(
    r"\b(?:is|are|be|contains?|strictly) (?:\w+ ){0,3}(?:confidential|privileged)|intended (?:recipient|solely|only)"
    r"|if you (?:have )?received? this \S+ in error|originated (?:from )?outside|(?:scanned|checked) for virus"
    r"|the environment before printing|to unsubscribe|vertrauliche",
    re.I,
)
_NOTICE = re.compile(r"\W*(?:confidentiality notice|confidential|disclaimer|legal notice)\W*(?::|$)", re.I)
_BANNER = re.compile(r"\[external(?: e-?mail)?\]|##-.{0,80}-##|please consider the environment.{0,60}", re.I)
_RULE = re.compile(r"[-_=*~]{2,}")
_CONTACT = re.compile(r"\w@\w|https?://|www\.|(?<![\d.-])(?!\d+[-.]\d\d?[-.]\d+\b)\d[\d ().-]{7,}\d")
_WRITER = re.compile(r"\b(?:I|[Mm]y|me|[Ii]ch)\b")
_DEVICE = re.compile(r"phone|ipad|android|samsung|galaxy|blackberry|huawei|outlook|mail|mobil|móvil|handy|tablet", re.I)
_LAST_WORD = re.compile(r" [a-z]+[.!]$")
_PARTICLES = frozenset({"of", "the", "at", "and", "de", "van", "von", "der", "da"})
_SIGNATURE_LINES, _LONGEST_LINE = 12, 160


def without_frills(lines: list[str], is_mail: bool, *, keeps_forms: bool = True) -> list[str]:
    """A greeting or a bare "Thanks" goes only where something else shows that the text `is_mail`."""
    body = [line for line in _without_disclaimers(lines) if not _is_by_the_mail_program(line)]
    body = _without_signature(body, is_mail or body != lines, keeps_forms)
    if not is_mail and body == lines:
        return lines
    body = list(dropwhile(lambda line: not line or _GREETING.fullmatch(line) or _RULE.fullmatch(line), body))
    while body and (not body[-1] or _RULE.fullmatch(body[-1])):
        body.pop()
    return body


def _without_disclaimers(lines: list[str]) -> list[str]:
    kept: list[str] = []
    for _, group in groupby(lines, bool):
        paragraph = list(group)
        # A disclaimer can follow the message without an empty line between them.
        starts = (at for at, line in enumerate(paragraph) if _NOTICE.match(line) or _ABOUT_THE_MAIL.search(line))
        start = next(starts, 0 if _ABOUT_THE_MAIL.search(" ".join(paragraph)) else len(paragraph))
        text = " ".join(paragraph[start:])
        kept += paragraph[:start] if _BOILERPLATE.search(text) and not _WRITER.search(text) else paragraph
    return kept


def _is_by_the_mail_program(line: str) -> bool:
    is_footer = _sent_from().match(line) and _DEVICE.search(line) and not _is_sentence(line)
    return len(line) <= 90 and bool(_BANNER.fullmatch(line) or is_footer)


def _without_signature(lines: list[str], is_mail: bool, keeps_forms: bool) -> list[str]:
    filled = [at for at, line in enumerate(lines) if line]
    for at in filled[-_SIGNATURE_LINES - 1 :]:
        rest = [line for line in lines[at + 1 :] if line]
        postscripts = [line for line in rest if re.match(r"P\.? ?S\b", line)]
        signed = [line for line in rest if line not in postscripts and not _RULE.fullmatch(line)]
        is_signed = all(map(_begins_with_a_name, signed[:1]))
        is_signature = is_signed and not any(map(_is_sentence, signed))
        signs_off = len(lines[at]) <= 60 and _sign_off().fullmatch(lines[at])
        if signs_off and is_signature and (is_mail or (at > filled[0] and (rest or "," in lines[at]))):
            return lines[:at] + postscripts
        if at == filled[0] or not rest:
            continue
        is_card = _is_card(lines[at - 1 :]) and not (keeps_forms and _is_form(lines[at:]))
        if is_card or (lines[at] == "--" and is_signed):
            return lines[:at] + postscripts
    return lines


def _begins_with_a_name(line: str) -> bool:
    words = re.split(r"[|,(]", line[:80])[0].split()
    return len(words) <= 1 or (len(words) <= 5 and not any(word.islower() and word not in _PARTICLES for word in words))


def _is_card(lines: list[str]) -> bool:
    """Whether these lines are a gap, a name and contact details."""
    gap, *card = lines
    if (gap and not _RULE.fullmatch(gap)) or len(card[0].split()) < 2 or not _begins_with_a_name(card[0]):
        return False
    return any(map(_CONTACT.search, card)) and not any(map(_is_sentence, card))


def _is_form(lines: list[str]) -> bool:
    """Whether these are details such as "Order: 17", or have a last word such as "Please refund it." below them."""
    return ":" in lines[0] or any(map(_LAST_WORD.search, lines))


def _is_sentence(line: str) -> bool:
    """Names, titles and addresses have few words in lower case."""
    plain = sum(word.isalpha() and word.islower() for word in (word.strip(".,!?") for word in line.split()))
    is_ended = line.endswith(("?", "!", "."))
    return len(line) > _LONGEST_LINE or plain >= (5 if _CONTACT.search(line) or not is_ended else 3) or line[-1:] == "?"


@cache
def _sign_off() -> re.Pattern[str]:
    """The library's own pattern would take "Thanks, but it still fails" and all that follows for a signature."""
    phrases = "|".join(phrase.rstrip(",") for phrase in [*_from_library("signatures"), *_MORE_SIGN_OFFS])
    return re.compile(rf"(?i:{phrases})(?:[,.!]|[,.!] ?(?:[A-Z][\w.'-]* ?){{1,3}})?")


@cache
def _sent_from() -> re.Pattern[str]:
    return re.compile("|".join([*_from_library("sent_from"), "Sent from (?:Outlook|Mail|Yahoo)"]))


def _from_library(key: str) -> list[str]:
    from mailparser_reply.constants import MAIL_LANGUAGES

    entries = [MAIL_LANGUAGES[language].get(key) or [] for language in LANGUAGES]
    return [phrase for entry in entries for phrase in ([entry] if isinstance(entry, str) else entry)]
