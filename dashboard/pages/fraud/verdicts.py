"""The confusion matrix, its measures, and why accuracy misleads."""

from ....fraud.metrics import Confusion
from ....sim.fraud_review import FraudReview
from ....sim.report import formats
from ....sim.report.matrix import matrix
from ... import kit

RARE = 0.25  # with more fraud than this, accuracy is no longer an empty measure
MEASURES = {
    "accuracy": ("Accuracy", "Of all attempts, those judged rightly"),
    "misclassification_rate": ("Misclassification rate", "Of all attempts, those judged wrongly"),
    "sensitivity": ("Sensitivity, or recall", "Of the frauds, those flagged"),
    "specificity": ("Specificity", "Of the genuine attempts, those left alone"),
    "precision": ("Precision", "Of the flagged attempts, those that were fraud"),
    "f1": ("F1", "The harmonic mean of precision and recall"),
}


def section(review: FraudReview) -> kit.Node:
    count, value = review.verdicts.count, review.verdicts.value_minor
    drawn = matrix(count, value, "Flagged", "Not flagged")
    note = "Scored attempts, by count and by value"
    left = kit.card("Confusion matrix", drawn, _asides(review), note=note)
    return [kit.grid(left, _measures(count, value)), _base_rate_lesson(count)]


def _asides(review: FraudReview) -> kit.Node:
    verdicts, stopped = review.verdicts, review.in_force.count
    count, challenged, third_party = verdicts.count, verdicts.challenged, verdicts.third_party

    def split(flagged: int, challenges: int, stops: int) -> str:
        declines = formats.count(flagged - challenges)
        passed = f", of which {formats.count(flagged - stops)} passed" if challenges else ""
        return f"{declines} declined, {formats.count(challenges)} challenged{passed}"

    facts = [
        ("Frauds flagged", split(count.tp, challenged.tp, stopped.tp)),
        ("Genuine flagged", split(count.fp, challenged.fp, stopped.fp)),
    ]
    if (first_party := count.total - third_party.total) and third_party.base_rate:
        aside = (
            f"{formats.counted(first_party, 'attempt')} by a cardholder who meant to dispute"
            f" the purchase. For other fraud, recall is {formats.percent(third_party.sensitivity)}."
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
    if not count.base_rate or count.base_rate > RARE:
        return None
    idle = formats.percent(1 - count.base_rate, 2)
    return kit.notice(
        kit.element("strong", f"Why {idle} accuracy means nothing. "),
        f"{formats.percent(count.base_rate, 2)} of the scored attempts are fraud. A model that"
        f" approved everything would be {idle} accurate and catch nothing; this one is"
        f" {formats.percent(count.accuracy, 2)} accurate. Judge by precision, recall and money.",
    )
