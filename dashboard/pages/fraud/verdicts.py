"""The confusion matrix, its measures, and why accuracy misleads."""

from ....fraud.metrics import Confusion
from ....sim.fraud_review.outcomes import Verdicts
from ....sim.report import formats
from ....sim.report.matrix import matrix
from ... import kit

MEASURES = {
    "accuracy": ("Accuracy", "Of all attempts, those judged rightly"),
    "misclassification_rate": ("Misclassification rate", "Of all attempts, those judged wrongly"),
    "sensitivity": ("Sensitivity, or recall", "Of the frauds, those flagged"),
    "specificity": ("Specificity", "Of the genuine attempts, those left alone"),
    "precision": ("Precision", "Of the flagged attempts, those that were fraud"),
    "f1": ("F1", "The harmonic mean of precision and recall"),
}


def section(verdicts: Verdicts) -> kit.Node:
    count, value = verdicts.count, verdicts.value_minor
    drawn = matrix(count, value, "Flagged", "Let through")
    note = "Scored attempts, by count and by value"
    left = kit.card("Confusion matrix", drawn, _asides(verdicts), note=note)
    return [kit.grid(left, _measures(count, value)), _base_rate_lesson(count)]


def _asides(verdicts: Verdicts) -> kit.Node:
    count, challenged, third_party = verdicts.count, verdicts.challenged, verdicts.third_party

    def split(flagged: int, challenges: int) -> str:
        declines = flagged - challenges
        return f"{formats.count(declines)} declined, {formats.count(challenges)} challenged"

    facts = [
        ("Frauds flagged", split(count.tp, challenged.tp)),
        ("Genuine flagged", split(count.fp, challenged.fp)),
    ]
    if (first_party := count.total - third_party.total) and third_party.base_rate:
        aside = (
            f"{formats.counted(first_party, 'purchase')} that the cardholder made and then"
            f" disputed. For other fraud, recall is {formats.percent(third_party.sensitivity)}."
        )
        facts.append(("First-party fraud", aside))
    return kit.facts(facts)


def _measures(count: Confusion, value: Confusion) -> kit.Node:
    meanings = dict(MEASURES.values())

    def named(title: str) -> kit.Node:
        return [title, kit.element("p.note.fraud-meaning", meanings[title])]

    def rate(fraction: float | None) -> str:
        return formats.percent(fraction, 2)

    columns = [
        kit.Column("Measure", named, numeric=False),
        kit.Column("By count", rate),
        kit.Column("By value", rate),
    ]
    rows = [
        (MEASURES[name][0], by_count, value.rates()[name])
        for name, by_count in count.rates().items()
    ]
    return kit.table("Measures of the matrix", columns, rows)


def _base_rate_lesson(count: Confusion) -> kit.Node:
    if not count.base_rate:
        return None
    idle = formats.percent(1 - count.base_rate, 2)
    return kit.notice(
        kit.element("strong", f"Why {idle} accuracy means nothing. "),
        f"Just {formats.percent(count.base_rate, 2)} of attempts are fraud. A model that approved"
        f" everything would be {idle} accurate and catch nothing; this one is"
        f" {formats.percent(count.accuracy, 2)} accurate. Judge by precision, recall and money.",
    )
