"""Dressing a text as an e-mail. The wording here is made up, and the quoted replies are other texts of the same set."""

import html
import random
from dataclasses import replace

from common.data_sets import DataSet

_GREETINGS = ["Hi,", "Hello team,", "Dear Sir or Madam,", "Good morning"]
_SIGNATURES = [
    "Kind regards,\nA. Customer\nHead of Purchasing | Example Ltd\n+44 20 7946 0000\nwww.example.com",
    "Thanks\nA. Customer",
    "-- \nA. Customer\nExample Ltd, 1 High Street",
    "Sent from my iPhone",
    "Cheers,\nAC\n\nGet Outlook for Android",
]
_DISCLAIMERS = [
    "This email and any attachments are confidential and intended solely for the addressee. If you have received it "
    "in error, please tell the sender and delete it.",
    "CONFIDENTIALITY NOTICE: The contents may be privileged.\nDo not copy or pass them on.",
]
_HEADERS = [
    "On Mon, 3 Mar 2025 at 09:14, Support <support@example.com> wrote:\n> {}\n> Let us know if we can help further.",
    "-----Original Message-----\nFrom: support@example.com\nSent: 3 March 2025\nSubject: Your query\n\n{}",
    "________________________________\nFrom: Support\nSent: March 3, 2025 9:14 AM\nTo: Me\nSubject: RE: Help\n\n{}",
]


def as_mail(data: DataSet) -> DataSet:
    dice = random.Random(0)

    def dressed(text: str) -> str:
        chances = [(0.5, _GREETINGS), (1, [text]), (0.7, _SIGNATURES), (0.3, _DISCLAIMERS)]
        pieces = [dice.choice(choices) for chance, choices in chances if dice.random() < chance]
        if dice.random() < 0.5:
            pieces.append(dice.choice(_HEADERS).format(dice.choice(data.texts)))
        if dice.random() > 0.3:
            return "\n\n".join(pieces)
        body = "".join(f'<p style="margin:0 0 1em">{html.escape(piece)}</p>' for piece in pieces).replace("\n", "<br>")
        return f"<html><head><style>p {{ font-family: Calibri }}</style></head><body>{body}&nbsp;</body></html>"

    return replace(data, texts=list(map(dressed, data.texts)))
