"""Public sets with their classes put under themes, as a survey's code frame has them. The themes are model-written."""

from dataclasses import replace

import zsc
from common.data_sets import DataSet

# A class goes under the first theme that has a piece of its name.
THEMES = {
    "banking77": {
        "Top-ups": "top up, topping", "Cash machines": "cash, atm, swallowed", "Transfers": "transfer, beneficiary",
        "Currency exchange": "exchange, currenc", "Payments and refunds": "payment, refund, charge, pay",
        "Cards": "card, pin, contactless", "Account and security": "",
    },
    "laptop_sentiment": {
        "Hardware": "battery, keyboard, memory, hardware, ports, screen, sound", "Programs": "system, software",
        "Buying experience": "price, shipping, support, brand", "Product quality": "",
    },
    "us_bills": {
        "Economy": "Agri, Commerce, Trade, Labor, Macro", "Foreign affairs and security": "Defense, International",
        "Infrastructure and resources": "Energy, Environment, Lands, Technology, Transportation",
        "Society and government": "",
    },
    "contract_clauses": {
        "Intellectual property": "License, IP, Escrow", "Term and termination": "Term, Expiration",
        "Liability": "Liability, Damages, Insurance, Warranty, Sue",
        "Restrictive covenants": "Compet, Solicit, Exclus, Disparage",
        "Commercial terms": "Price, Revenue, Minimum, Volume, Favored, Rofr", "General provisions": "",
    },
    "dbpedia": {
        "People": "artist, athlete, politics", "Places": "building, river, village", "Nature": "animal, plant",
        "Creative works": "album, film, book", "Organisations and products": "",
    },
}  # fmt: skip


def under_themes(data: DataSet) -> DataSet:
    def path(label: str) -> str:
        themes = THEMES[data.name].items()
        return next(f"{theme} > {label}" for theme, own in themes if any(one in label for one in own.split(", ")))

    return replace(data, labels=[zsc.Label(path(one.id)) for one in data.labels], truth=list(map(path, data.truth)))
