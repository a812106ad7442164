"""Why one payment scored as it did."""

import dash_mantine_components as dmc
from dash import Input, Output, callback

from ....actors.messages.responses import Response
from ....core.errors import InputError
from ....core.money import major
from ....core.vocabulary import Decision, FraudType
from ....sim.fraud_review import FraudReview
from ....sim.fraud_review.explanation import Answer, Explanation, Reason, Unscored, explain_score
from ....sim.report import formats
from ... import kit
from ...visit import QUERY, Visit
from .models import FADING

_DONE = {
    Decision.APPROVE: "Not flagged",
    Decision.CHALLENGE: "Challenged",
    Decision.DECLINE: "Declined",
    None: "Not scored",
}
_UNSCORED = {
    Unscored.NO_MODEL: "No model judged this run.",
    Unscored.NOT_AT_NETWORK: "It ended before it reached the network's fraud check.",
    Unscored.NO_AMOUNT: "It was a check of the card, for no money.",
    Unscored.PASSED_CHALLENGE: "The payer had just passed the network's challenge.",
    Unscored.BLOCKED_CARD: "Its card number had already been blocked.",
}
_DISPUTES = {
    "written-off": ", then disputed and written off by the issuer",
    "accepted": ", then charged back to the merchant",
    "lost": ", then charged back to the merchant",
    "won": ", then disputed; the merchant won",
}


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
            ("Answer", _answer(found.answers[0])),
            *([("In the end", _ending(found))] if found.answers[1:] else []),
            ("Truth", "Genuine" if is_genuine else f"Fraud: {found.fraud_type.label.lower()}"),
        ]
    )


def _answer(answer: Answer) -> str:
    meaning = Response.from_code(answer.response_code).label
    return f"{meaning} ({answer.response_code}){_DISPUTES.get(answer.dispute, '')}"


def _ending(found: Explanation) -> str:
    last = found.answers[-1]
    passed = found.decision is Decision.CHALLENGE and found.answers[1].authenticated
    return (
        f"{'The payer passed the challenge. ' * passed}Payment {last.payment_id}, a later attempt"
        f"{'' if last.is_same_card else ' on another card'}: {_answer(last)}"
    )


def _score(score: float | None) -> str:
    return formats.percent(score, 2)


def _reasons(found: Explanation) -> kit.Node:
    if found.unscored:
        return kit.empty("This payment was not scored", _UNSCORED[found.unscored])
    if not found.reasons:
        return kit.empty("No feature moved its score")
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
