"""The Fraud page: what the defence caught, what it cost, and how its models compare."""

from ....fraud.defence_settings import Model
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
        why = "No payment reached the network."
        if run.models["live"] == Model.NONE.slug:
            why = "No model judged this run. Choose a fraud model and run it again."
        unguarded = kit.card(None, kit.empty("No attempt was scored", why))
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
    challenged = review.verdicts.challenged.fp
    price = (
        f"Of {formats.counted(count.fp + count.tn, 'genuine attempt')}, it challenged"
        f" {formats.count(challenged)} and declined {formats.count(count.fp - challenged)}."
    )
    if count.sensitivity is None:
        return f"The network had no fraud to catch. {price}"
    return (
        f"The network flagged {formats.percent(count.sensitivity)} of fraud attempts"
        f" ({formats.percent(value.sensitivity)} by value). {price}"
    )
