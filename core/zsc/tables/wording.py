"""What a table says in words. The terminal, the workbook and the web page all say the same."""

import numpy as np

from zsc.analysis.estimates.drivers import FEWEST_WITH_TOPIC
from zsc.analysis.estimates.groups import FEWEST_ROWS
from zsc.analysis.estimates.inference import FEWEST_CHECKED
from zsc.analysis.estimates.intervals import MEANINGS
from zsc.analysis.metrics import NO_LABEL
from zsc.contract.sentiment import topic_and_tone
from zsc.runtime.console import counted
from zsc.tables.comparing import MISSING, Difference
from zsc.tables.figures import Figures

_FINDINGS, _LEADING = 10, 3


def spoken(label: str) -> str:
    topic, tone = topic_and_tone(label)
    return f"{topic} ({tone})" if tone else topic


def notes(table: Figures) -> list[str]:
    """What a reader must know to read the shares."""
    return [_correction(table), MEANINGS[table.interval], _base(table)]


def _correction(table: Figures) -> str:
    if not table.accuracy:
        return (
            "No row was checked, so these shares are uncorrected: they count zsc's mistakes too, and neither the "
            "intervals nor the tests allow for those."
        )
    rows, codes = table.workings.rows, table.workings.codes
    toneless = sum(any(label in codes.tones for label in rows.answers[at]) for at in rows.truth)
    estimate, low, high = table.accuracy
    return _joined(
        f"The shares are corrected for zsc's mistakes by {counted(table.checked, 'checked row')}.",
        f"zsc was right in {estimate:.0%} of the rows ({low:.0%} to {high:.0%})." * (not table.workings.unseen),
        f"But {table.workings.unseen:.0%} of the base is in waves or groups with no checked row. Their true labels "
        "could be any, which widens every interval that includes them." * bool(table.workings.unseen),
        f"In {counted(toneless, 'checked row')} a topic has no tone, so zsc's own tone counts there, uncorrected."
        * bool(toneless),
    )


def _base(table: Figures) -> str:
    rows, name = table.workings.rows, table.workings.weight_name
    blank, sizes = rows.length - table.rows - rows.weightless, np.array(list(map(len, rows.answers)))[rows.given]
    return _joined(
        f"The base is the {counted(table.rows, 'row')} with an answer.",
        f"It leaves out {counted(blank, 'blank row or non-answer', 'blank rows or non-answers')}." * bool(blank),
        f"It leaves out {counted(rows.weightless, 'row')} with a weight of 0." * bool(rows.weightless),
        f"It includes {counted(int((sizes == 0).sum()), 'answer')} that got no label, as {NO_LABEL}." * (0 in sizes),
        f"The shares are weighted{f' by {name}' * bool(name)}, which leaves an effective size of "
        f"{table.rows**2 / (rows.weights**2).sum():,.0f}." * (name is not None),
        "A row can have several labels, so the shares can add up to more than 100%." * bool(sizes.max() > 1),
    )


def key(table: Figures, by: str | None = None) -> str:
    """What the marks in one breakdown mean, or those in all."""
    shown = [by] if by else list(table.by)
    groups, tests = [own for one in shown for own in table.by[one].values()], table.workings.comparisons.tested.sum()
    return _joined(
        "A share with * differs significantly from at least one other group's, allowing for all "
        f"{counted(int(tests), 'comparison')} in the table." * any(one in shown for one, _, _ in table.starred),
        f"A group marked small has under {FEWEST_ROWS} rows"
        f"{f' or under {FEWEST_CHECKED} checked ones' * bool(table.checked)}, and is not tested."
        * any(group.small for group in groups),
        "With so few checked rows, its share is corrected by those of all groups, and its interval by its own alone."
        * bool(table.checked and any(group.checked < FEWEST_CHECKED for group in groups)),
        f"{MISSING} has the rows whose cell is blank or NA, and is not compared."
        * any(MISSING in table.by[one] for one in shown),
    )


def headlines(table: Figures) -> list[str]:
    """What a reader in a hurry wants: the commonest classes, the differences, and the topics that move the score."""
    leaves = [label for label in table.classes if label not in {*table.workings.codes.children, NO_LABEL}]
    shares = {label: table.shares[label].estimate for label in leaves}
    rankings = {
        "The commonest classes are": (shares, "{:.1%}"),
        "Most often negative are": ({one: own[0] for one, own in table.tones.items() if one in shares}, "{:.1%}"),
    }
    sure = {one.label: one.effect for one in table.drivers if one.label in shares and not one.small}
    for side, sign in ("lower", -1), ("higher", 1):
        points = {label: abs(own.estimate) for label, own in sure.items() if min(sign * own.low, sign * own.high) > 0}
        rankings[f"{table.workings.score_name} is {side} in rows with"] = points, "{:.2f} points"
    sentences = []
    for start, (values, form) in rankings.items():
        if top := sorted(filter(values.get, values), key=values.__getitem__, reverse=True)[:_LEADING]:
            sentences.append(f"{start} {'; '.join(f'{label} ({form.format(values[label])})' for label in top)}.")
    return sentences + findings(table)


def findings(table: Figures) -> list[str]:
    """The clearest differences, with one for each class of a breakdown."""
    if not table.by:
        return []
    if not table.significant:
        if tests := int(table.workings.comparisons.tested.sum()):
            hint = " More checked rows, or fewer groups, would sharpen the tests." * (0 < table.checked < table.rows)
            return [f"No difference is significant, in {counted(tests, 'comparison')}.{hint}"]
        if table.interval == "census" and not table.checked:
            return ["No difference is tested, because a census is unsure only by zsc's mistakes, which are unknown."]
        return ["No difference is tested, because no two groups are large enough to compare."]
    clearest: dict[tuple[str, str], Difference] = {}
    for one in table.significant:
        clearest.setdefault((one.by, one.label), one)
    sentences = []
    for by, label, a, b, (change, low, high), *_ in list(clearest.values())[:_FINDINGS]:
        first, second = (f"{table.by[by][group].shares[label].estimate:.1%} in {group}" for group in (a, b))
        low, high = sorted([abs(low), abs(high)])
        size = f"{100 * abs(change):.1f} points (95% interval: {100 * low:.1f} to {100 * high:.1f})"
        name = spoken(label)
        if table.workings.breakdowns[by].grouping.in_time:
            sentences.append(f"{name} {'rose' if change > 0 else 'fell'} from {first} to {second}, by {size}.")
        else:
            sentences.append(f"By {by}, {name} is {first} and {second}, a gap of {size}.")
    rest = len(table.significant) - len(sentences)
    return sentences + [f"{counted(rest, 'more difference is', 'more differences are')} significant."] * bool(rest)


def about_drivers(table: Figures) -> str:
    if not (drivers := table.workings.drivers):
        return ""
    score, unknown = table.workings.score_name, [one.label for one in drivers.found if one.small]
    return _joined(
        f"An effect is how many points higher {score} is in a row with the topic than in",
        "a row without it, other topics held equal."
        if drivers.others_equal
        else "the other rows. Nearly every row has just one topic, so the others cannot be held equal.",
        "It is an association, and no proof of a cause.",
        f"It rests on {counted(drivers.rows, 'row')} with a score"
        f"{' in the waves that were checked' * bool(table.workings.unseen)},",
        "and is corrected for zsc's mistakes."
        if table.checked
        else "and is uncorrected for zsc's mistakes, which usually shrink an effect.",
        f"The effect is unknown for {counted(len(unknown), 'topic')}: under {FEWEST_WITH_TOPIC} "
        f"{'checked ' * bool(table.checked)}rows tell such a topic from the others." * bool(unknown),
    )


def method(table: Figures) -> str:
    """A paragraph for a report."""
    tests, drivers = int(table.workings.comparisons.tested.sum()), table.workings.drivers
    correction, *others = notes(table)
    return _joined(
        "The answers were coded automatically, with the software zsc.",
        correction,
        "The checked rows were drawn at random, and the correction is prediction-powered inference (Angelopoulos, "
        "Duchi and Zrnic, 2023)." * bool(table.checked),
        *others,
        "A share has Wilson's interval at the effective sample size, and a difference has Newcombe's."
        * bool(table.checked or table.interval == "population"),
        "Groups were compared by continuity-corrected chi-squared tests, with Holm's correction for "
        f"{counted(tests, 'comparison')}, so the chance of any false finding is at most 5%. Small groups were not "
        "tested." * bool(tests),
        f"The effects on {table.workings.score_name} come from a linear regression with robust standard errors."
        * bool(drivers),
    )


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
