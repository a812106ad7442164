"""The Fraud page: what the defence caught, what it cost, and how its models compare."""

from ....sim.fraud_review import FraudReview
from ....sim.report import formats
from ... import kit
from ...visit import Visit
from . import attacks, cut_off, drift, models, payment, verdicts
from .reviews import review_of


def layout(visit: Visit) -> kit.Node:
    run, review = visit.run, review_of(visit.run)
    header = visit.header(
        "Fraud",
        "The network scores each authorization. It flags a suspect one by declining it or, online,"
        " by challenging the payer to prove who they are.",
    )
    if not review.verdicts.count.total:
        why = 'No attempt was scored. Run the scenario with a fraud.model other than "none".'
        unguarded = kit.card(None, kit.empty("No model judged this run", why))
        return [header, unguarded, attacks.section(review), models.section(run, review)]
    return [
        header,
        kit.answer(_answer(review)),
        verdicts.section(review.verdicts),
        cut_off.section(run, review),
        attacks.section(review),
        models.section(run, review),
        drift.section(run, review),
        payment.section(visit, review),
    ]


def _answer(review: FraudReview) -> str:
    count, value = review.verdicts.count, review.verdicts.value_minor
    wronged = f"{formats.count(count.fp)} of {formats.count(count.fp + count.tn)} genuine attempts"
    if count.sensitivity is None:
        return f"There was no fraud to catch. The network flagged {wronged}."
    return (
        f"The network flagged {formats.percent(count.sensitivity, 0)} of fraud attempts"
        f" ({formats.percent(value.sensitivity, 0)} by value), and with them {wronged}."
    )
