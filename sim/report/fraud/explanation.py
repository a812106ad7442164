"""Why one payment scored as it did."""

from ....actors.messages.responses import Response
from ....core import formats
from ....core.vocabulary import Decision, FraudType
from ...fraud_review.explanation import Answer, Explanation, ScoreReason, Unscored
from .. import parts
from ..elements import Node, element
from ..tables import minor_money, rate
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
    Unscored.LEARNING: "It fell in the first part of the log, from which the model only learned.",
    Unscored.NO_AMOUNT: "It was a check of the card, for no money.",
    Unscored.PASSED_CHALLENGE: "The payer had just passed the network's challenge.",
    Unscored.BLOCKED_CARD: "Its card number was no longer in use.",
}
_DISPUTES = {
    "written-off": ", then disputed and written off by the issuer",
    "accepted": ", then charged back to the merchant",
    "lost": ", then charged back to the merchant",
    "won": ", then disputed; the merchant won",
}


def explanation(found: Explanation, follow: Node) -> Node:
    """`follow` is a link to the payment's story."""
    scores = parts.facts((label, rate(score)) for label, score in found.challengers.items())
    others = parts.folded("The challengers' scores", scores) if found.challengers else None
    return parts.grid(parts.stack(_facts(found), others, follow), _reasons(found))


def _facts(found: Explanation) -> Node:
    is_genuine = found.fraud_type is FraudType.NONE
    what = minor_money(found.amount_minor), found.category.replace("-", " "), found.channel
    return parts.facts(
        [
            ("Payment", ", ".join(what)),
            ("Score", element("strong", rate(found.score))),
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


def _reasons(found: Explanation) -> Node:
    if found.unscored:
        return parts.empty("This payment was not scored", _UNSCORED[found.unscored])
    if not found.reasons:
        return parts.empty("No feature moved its score")
    note = f"The strongest reasons, each with its share of all that moved the score. {FADING}"
    return parts.stack(element("p.note", note), map(_reason, found.reasons))


def _reason(reason: ScoreReason) -> Node:
    tone, verb = ("bad", "Raised") if reason.share > 0 else ("good", "Lowered")
    size = formats.percent(abs(reason.share), 0)
    return element(
        f".fraud-reason.{tone}",
        element("p", f"{reason.label}: ", element("strong", reason.value)),
        element("p.effect", f"{verb} it · {size}"),
        element(".bar", style={"width": size}),
    )
