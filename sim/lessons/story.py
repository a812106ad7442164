"""A purchase told as steps, each with its words, its message and everyone's balance."""

from collections import Counter
from dataclasses import dataclass

from ...actors.responses import Response
from ...core.units import HOUR, moment_at
from ..report import formats
from ..results import Run
from .beats import Arrow, Beat, along
from .details import Detail, details
from .figures import Figures, account_name, attempt_figures, dollars, total_figures
from .iso import Fields
from .messages import Messages
from .money import money_beats, party_of
from .narration import KINDS, USUAL_QUESTIONS, fill
from .records import Attempt, read_purchase
from .settings import Lesson, Narration, Question

ROLES = [
    *("cardholder", "merchant", "gateway", "processor", "facilitator"),
    *("acquirer", "network", "issuer", "partner"),
]


@dataclass(frozen=True)
class Party:
    role: str
    name: str
    accounts: list[str]


@dataclass(frozen=True)
class Step:
    kind: str
    stage: str
    time: float
    clock: str  # the time in brief: since the attempt began, or the day and hour
    title: str
    text: str
    arrows: list[Arrow]
    lost: bool
    message: Fields | None
    moved_minor: int
    # After the step: each account's change since the purchase began, and the funds on hold.
    balances_minor: dict[str, int]
    held_minor: int

    @property
    def ends(self) -> Arrow:
        """Where the step begins and ends, whatever lies between."""
        starts, ends = zip(*self.arrows, strict=True)
        first = next((party for party in starts if party not in ends), starts[0])
        return first, next((party for party in ends if party not in starts), ends[-1])

    @property
    def is_ending(self) -> bool:
        return self.kind.startswith("end-")


@dataclass(frozen=True)
class Story:
    title: str
    description: str
    parties: list[Party]
    steps: list[Step]
    questions: list[tuple[str, str]]  # with their answers
    details: list[Detail]
    attempts: list[Attempt]

    def name_of(self, role: str) -> str:
        return next(party.name for party in self.parties if party.role == role)

    def total_minor(self, party: Party) -> int:
        return sum(self.steps[-1].balances_minor[account] for account in party.accounts)


def tell(run: Run, payment_id: int, lesson: Lesson | None = None) -> Story:
    """The story of the purchase that this payment was an attempt at."""
    attempts, scenario = read_purchase(run, payment_id), run.scenario
    merchant = lesson.merchant.name if lesson else f"Merchant {attempts[0].payment.merchant_id}"
    totals_minor = Counter[str]()
    for line in (line for attempt in attempts for line in attempt.lines):
        totals_minor[party_of(line.account)] += line.amount_minor

    scenes: list[tuple[Beat, Attempt, Figures]] = []
    figures = shared = total_figures(totals_minor) | {"merchant": merchant}
    for previous, attempt in zip([None, *attempts], attempts, strict=False):
        figures = shared | attempt_figures(attempt, scenario)
        beats = Messages(attempt, previous, merchant).beats()
        beats += money_beats(attempt, scenario.disputes)
        scenes += [(beat, attempt, figures) for beat in beats]
    scenes.sort(key=lambda scene: round(scene[0].time, 5))
    ending = Beat(_ending(attempts[-1]), scenes[-1][0].time, along("cardholder"))
    scenes.append((ending, attempts[-1], figures))

    steps = _steps(scenes, lesson.narration if lesson else {})
    return Story(
        title=(lesson.title or lesson.name) if lesson else f"Payment {payment_id:,}",
        description=" ".join(lesson.description.split())
        if lesson
        else _about(attempts[-1], figures),
        parties=_parties(steps, attempts, merchant),
        steps=steps,
        questions=_questions(lesson, steps, figures | {"moved": formats.DASH}) if lesson else [],
        details=details(run, attempts, payment_id),
        attempts=attempts,
    )


def _about(attempt: Attempt, figures: Figures) -> str:
    payment = attempt.payment
    truth = "genuine" if payment.fraud_type == "none" else f"fraud ({payment.fraud_type})"
    facts = f"{payment.channel}, {payment.category}, in truth {truth}".replace("-", " ")
    return f"{figures['amount']} on {figures['card']}, {facts}"


def _ending(attempt: Attempt) -> str:
    payment = attempt.payment
    if payment.dispute != "none":
        merchant_pays = payment.dispute in ("accepted", "lost")
        return "end-charged-back" if merchant_pays else "end-disputed"
    if payment.refunded_minor:
        return "end-refunded"
    if payment.cleared_minor:
        return "end-paid"
    return "end-uncaptured" if attempt.response is Response.APPROVED else "end-unpaid"


def _steps(scenes: list[tuple[Beat, Attempt, Figures]], own: dict[str, Narration]) -> list[Step]:
    accounts = [line.account for beat, _, _ in scenes for line in beat.lines]
    balances_minor = dict.fromkeys([f"card:{scenes[0][1].payment.card_id}", *accounts], 0)
    held_minor, steps = 0, []
    for beat, attempt, figures in scenes:
        held_minor += beat.held_minor
        for line in beat.lines:
            balances_minor[line.account] += line.amount_minor
        usual, words = KINDS[beat.kind], own.get(beat.kind, Narration())
        figures = figures | {"moved": dollars(beat.moved_minor)}
        steps.append(
            Step(
                kind=beat.kind,
                stage=usual.stage,
                time=beat.time,
                clock=_clock(beat.time, attempt.payment.time),
                title=fill(words.title or usual.title, figures),
                text=fill(words.text or usual.text, figures),
                arrows=_in_one_firm(beat.arrows) if attempt.is_closed_loop else beat.arrows,
                lost=beat.lost,
                message=beat.message,
                moved_minor=beat.moved_minor,
                balances_minor=dict(balances_minor),
                held_minor=held_minor,
            )
        )
    return steps


def _in_one_firm(arrows: list[Arrow]) -> list[Arrow]:
    """The same arrows, where the network is also the issuer."""
    merged = [
        ("network" if start == "issuer" else start, "network" if end == "issuer" else end)
        for start, end in arrows
    ]
    return [(start, end) for start, end in merged if start != end] or merged[:1]


def _clock(time: float, began: float) -> str:
    if 0 < time - began < HOUR:
        return f"+{formats.duration(round(time - began, 3))}"
    return f"{moment_at(time):%d %b %H:%M}".lstrip("0")


def _parties(steps: list[Step], attempts: list[Attempt], merchant: str) -> list[Party]:
    accounts = {
        role: [account for account in steps[-1].balances_minor if party_of(account) == role]
        for role in ROLES
    }
    seen = {role for step in steps for arrow in step.arrows for role in arrow}
    names = {
        "merchant": merchant,
        "network": " / ".join(dict.fromkeys(a.product.brand.label for a in attempts)),
        **{r: account_name(accounts[r][0]) for r in ("facilitator", "partner") if accounts[r]},
    }
    return [
        Party(role, names.get(role, role.capitalize()), accounts[role])
        for role in ROLES
        if role in seen or accounts[role]
    ]


def _questions(lesson: Lesson, steps: list[Step], figures: Figures) -> list[tuple[str, str]]:
    """The lesson's own that still apply, or else the usual ones."""
    kinds = {None, *(step.kind for step in steps)}
    own = [question for question in lesson.questions if question.when in kinds]
    usual = [
        question for question in map(Question.check, USUAL_QUESTIONS) if question.when in kinds
    ]
    return [(fill(q.ask, figures), fill(q.answer, figures)) for q in own or usual[:2]]
