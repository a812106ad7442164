"""Why one payment scored as it did."""

import dash_mantine_components as dmc
from dash import Input, Output, callback

from ....core.errors import InputError
from ....core.money import major
from ....core.vocabulary import Decision, FraudType
from ....sim.fraud_review import FraudReview
from ....sim.fraud_review.explanation import Explanation, Reason, explain_score
from ....sim.report import formats
from ... import kit
from ...visit import QUERY, Visit
from .models import FADING

_DONE = {
    Decision.APPROVE: "Passed to the issuer",
    Decision.CHALLENGE: "Challenged",
    Decision.DECLINE: "Declined",
    None: "Not scored",
}


def section(visit: Visit, review: FraudReview) -> kit.Node:
    choices = {str(number): name for name, number in review.examples.items()}
    typed = visit.query.get("payment") or next(iter(choices))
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
        raise InputError("A payment id is a whole number, such as 1042.")
    found = explain_score(visit.run, int(digits))
    follow = kit.link("Follow this payment", visit.address("/payments", id=found.payment_id))
    others = kit.facts((label, _score(score)) for label, score in found.challengers.items())
    others = kit.folded("The challengers' scores", others) if found.challengers else None
    return kit.grid(kit.stack(_facts(found), others, follow), _reasons(found))


def _facts(found: Explanation) -> kit.Node:
    is_genuine = found.fraud_type is FraudType.NONE
    what = formats.money(major(found.amount_minor)), found.category.replace("-", " "), found.channel
    return kit.facts(
        [
            ("Payment", ", ".join(what)),
            ("Score", kit.element("strong", _score(found.score))),
            ("Decision", _DONE[found.decision]),
            ("Truth", "Genuine" if is_genuine else f"Fraud: {found.fraud_type.label.lower()}"),
        ]
    )


def _score(score: float | None) -> str:
    return formats.percent(score, 2)


def _reasons(found: Explanation) -> kit.Node:
    if found.score is None:
        why = (
            "It never reached the network, its card was blocked, it had just passed a challenge,"
            " or it was for no money."
        )
        return kit.empty("This payment was not scored", why)
    if not found.reasons:
        return kit.empty("Nothing about it stood out")
    note = f"The strongest reasons, each with its share of all that moved the score. {FADING}"
    return kit.stack(kit.element("p.note", note), map(_reason, found.reasons))


def _reason(reason: Reason) -> kit.Node:
    tone, verb = ("bad", "Raised") if reason.share > 0 else ("good", "Lowered")
    size = formats.percent(abs(reason.share), 0)
    return kit.element(
        f".fraud-reason.{tone}",
        kit.element("p", f"{reason.label}: ", kit.element("strong", reason.value)),
        kit.element("p.effect", f"{verb} it · {size}"),
        kit.element(".bar", style={"width": size}),
    )
