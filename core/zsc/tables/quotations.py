"""Choosing a few quotations for each class: short ones, of which zsc is sure."""

from collections.abc import Iterator

from zsc.contract.sentiment import topic_and_tone
from zsc.tables.figures import Figures
from zsc.tables.origin import Quotation

_FOR_EACH = 3
_SHORTEST, _LONGEST, _CUT = 20, 200, 400


def quotations(table: Figures) -> dict[str, list[Quotation]]:
    """A row that was checked is quoted only for a label that the check confirmed."""
    rows, passages = table.workings.rows, table.workings.origin.passages
    base = dict(zip(rows.kept.tolist(), (rows.answers[at] for at in rows.given.tolist()), strict=True))
    truth = {int(rows.kept[at]): rows.answers[true] for at, true in zip(rows.checked, rows.truth, strict=True)}
    best: dict[str, dict[str, tuple[tuple[float, ...], Quotation]]] = {label: {} for label in table.shares}
    for one in passages or _whole_texts(table, base):
        true, found = truth.get(one.position), best.get(one.label)
        is_wrong = true is not None and true.isdisjoint([one.label, topic_and_tone(one.label)[0]])
        if found is None or is_wrong or one.position not in base or not one.text.strip():
            continue
        misfit = max(_SHORTEST - len(one.text), len(one.text) - _LONGEST, 0)
        # A whole text with other topics says less about this one.
        topics = 1 if passages else len(base[one.position])
        found.setdefault(one.text.casefold(), ((misfit, topics, true is None, -one.confidence), one))
        if len(found) > _FOR_EACH:
            del found[max(found, key=found.__getitem__)]
    return {label: [_cut(one) for _, one in sorted(found.values())] for label, found in best.items() if found}


def _whole_texts(table: Figures, base: dict[int, frozenset[str]]) -> Iterator[Quotation]:
    given = table.workings.rows.confidence
    confidences = {} if given is None else dict(zip(base, given.tolist(), strict=True))
    for at, text in enumerate(table.workings.origin.texts()):
        yield from (Quotation(at, label, confidences.get(at, 0), text) for label in base.get(at, ()))


def _cut(one: Quotation) -> Quotation:
    return one if len(one.text) <= _CUT else one._replace(text=one.text[:_CUT].rstrip() + "\u2026")
