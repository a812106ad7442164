"""Choosing a payment, to see why it scored as it did."""

import dash_mantine_components as dmc
from dash import Input, Output, callback

from ....core.errors import InputError
from ....sim.fraud_review import FraudReview
from ....sim.fraud_review.explanation import (
    explain_score,
)
from ....sim.report.fraud import explanation as words
from ... import kit
from ...visit import QUERY, Visit


def section(visit: Visit, review: FraudReview) -> kit.Node:
    choices = {str(number): name for name, number in review.examples.items()}
    typed = visit.query.get("payment") or next(iter(choices), "")
    example = kit.choice("fraud-example", "Example", choices, typed)
    number = dmc.TextInput(id="fraud-payment", label="Or any payment id", value=typed, debounce=120)
    return kit.section(
        "Why one payment scored as it did",
        kit.card(None, kit.fields(example, number), kit.slot("fraud-reasons", _show(visit, typed))),
    )


@callback(
    Output("fraud-payment", "value"), Input("fraud-example", "value"), prevent_initial_call=True
)
def pick(payment_id: str) -> str:
    return payment_id


@callback(
    Output("fraud-reasons", "children"),
    Input("fraud-payment", "value"),
    QUERY,
    prevent_initial_call=True,
)
def explain(typed: str, search: str) -> kit.Node:
    return _show(Visit(search), typed)


@kit.shows_errors
def _show(visit: Visit, typed: object) -> kit.Node:
    digits = str(typed or "").strip().removeprefix("#").replace(",", "")
    if not digits:
        return kit.empty("Choose an example, or type a payment id")
    if not digits.isdecimal() or len(digits) > 18:
        raise InputError("Or any payment id: must be a whole number, such as 1042.")
    found = explain_score(visit.run, int(digits))
    follow = kit.link("Follow this payment", visit.address("/payments", id=found.payment_id))
    others = kit.facts((label, words.score(score)) for label, score in found.challengers.items())
    others = kit.folded("The challengers' scores", others) if found.challengers else None
    return kit.grid(kit.stack(words.facts(found), others, follow), words.reasons(found))
