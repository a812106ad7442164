"""A purchase told as steps, each with its words, its message and everyone's balance."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ...actors.back_office.parties import Party
from ...actors.messages.iso8583 import Fields
from ...actors.messages.responses import Response
from ...core import formats
from ...core.units import HOUR, moment_at
from ..report.tables import minor_money
from ..store.run import Run
from .circumstances import circumstances
from .details import Detail, details
from .events import Arrow, StoryEvent, along
from .figures import Figures, attempt_figures, card_label, step_figures, total_figures
from .messages import Messages
from .money import money_events, role_of
from .narration import USUAL_QUESTIONS, all_hold, fill, if_true, usual_words
from .outcomes import dispute_bearer, outcome
from .records import Attempt, read_purchase
from .settings import Lesson, LessonQuestion, Narration

ROLES = [
    *("cardholder", "merchant", "gateway", "processor", "facilitator"),
    *("acquirer", "network", "issuer", "partner"),
]


@dataclass(frozen=True)
class Participant:
    role: str
    name: str
    accounts: list[str]


@dataclass(frozen=True)
class StoryStep:
    payment_id: int  # the attempt that it belongs to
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
    def is_one_way(self) -> bool:
        """Its arrows follow on from each other, where those of shared fees fan out."""
        return all(one[1] == following[0] for one, following in pairwise(self.arrows))

    @property
    def is_ending(self) -> bool:
        return self.kind.startswith("end-")


@dataclass(frozen=True)
class Story:
    """A purchase as steps, each with its words, its message and the balances."""

    title: str
    description: str
    parties: list[Participant]
    steps: list[StoryStep]
    questions: list[tuple[str, str]]  # with their answers
    details: list[Detail]
    attempts: list[Attempt]

    def name_of(self, role: str) -> str:
        return next(party.name for party in self.parties if party.role == role)

    def attempt_label(self, step: StoryStep) -> str | None:
        """Tells the attempts apart, where there are several."""
        ids = [attempt.payment.payment_id for attempt in self.attempts]
        if len(ids) == 1 or step.is_ending:
            return None
        return f"Attempt {ids.index(step.payment_id) + 1}, payment {step.payment_id}"

    def total_minor(self, party: Participant) -> int:
        return sum(self.steps[-1].balances_minor[account] for account in party.accounts)


class EventInContext(NamedTuple):
    event: StoryEvent
    attempt: Attempt
    figures: Figures
    facts: set[str]  # the attempt's circumstances and kinds of step


def tell(run: Run, payment_id: int, lesson: Lesson | None = None) -> Story:
    """The story of the purchase that this payment was an attempt at.

    Its heading and its details are of that attempt, or for a lesson of the whole purchase.
    """
    attempts = read_purchase(run, payment_id)
    merchant = attempts[0].merchant.name
    told = _in_context(attempts, merchant)
    steps = _steps(told, lesson.narration if lesson else {})
    parties = _parties(steps, attempts, merchant)
    if lesson:
        title, description = lesson.title or lesson.name, _lesson_description(lesson, told)
        questions = _asked(lesson.questions, told) or _asked(_usual_questions(), told)
        return Story(
            title, description, parties, steps, questions, details(run, attempts), attempts
        )

    opened = next(attempt for attempt in attempts if attempt.payment.payment_id == payment_id)
    if opened is not attempts[-1]:
        steps[-1] = replace(steps[-1], text=f"{_sequel(opened, attempts[-1])} {steps[-1].text}")
    place = f" Attempt {opened.payment.attempt} of {len(attempts)}." * (len(attempts) > 1)
    title, description = f"Payment {payment_id}", about(opened) + place
    return Story(title, description, parties, steps, [], details(run, [opened]), attempts)


def about(attempt: Attempt) -> str:
    payment = attempt.payment
    truth = f"fraud ({payment.fraud_type})" if payment.is_fraud else "genuine"
    truth += ", though reported as fraud" * bool(payment.reported and not payment.is_fraud)
    facts = f"{payment.channel}, {payment.category}, in truth {truth}".replace("-", " ")
    return (
        f"{minor_money(payment.amount_minor)} on {card_label(attempt)}, {facts}."
        f" {attempt.response.label}; {outcome(payment.cells).lower()}."
    )


def _sequel(opened: Attempt, last: Attempt) -> str:
    same_card = opened.payment.card_id == last.payment.card_id
    card = "the same card" if same_card else f"another card ({card_label(last)})"
    first_id, last_id = opened.payment.payment_id, last.payment.payment_id
    return f"Payment {first_id} charged nothing; the last try was {last_id}, on {card}."


def _in_context(attempts: list[Attempt], merchant: str) -> list[EventInContext]:
    shared, told = total_figures(attempts) | {"merchant": merchant}, list[EventInContext]()
    for previous, attempt in zip([None, *attempts], attempts, strict=False):
        figures = shared | attempt_figures(attempt)
        events = Messages(attempt, previous).events() + money_events(attempt)
        facts = circumstances(attempt) | {event.kind for event in events}
        for event in events:
            own = figures | step_figures(event, attempt)
            told.append(EventInContext(event, attempt, own, facts))
    last = told[-1]
    told.sort(key=lambda each: round(each.event.time, 5))
    ending = StoryEvent(_ending(last.attempt), told[-1].event.time, along("cardholder"))
    return [*told, last._replace(event=ending)]


def _ending(attempt: Attempt) -> str:
    payment = attempt.payment
    if payment.dispute != "none":
        merchant_pays = dispute_bearer(payment.cells) == "merchant"
        return "end-charged-back" if merchant_pays else "end-disputed"
    if payment.refunded_minor:
        return "end-refunded"
    if payment.cleared_minor:
        return "end-paid"
    return "end-uncaptured" if attempt.response is Response.APPROVED else "end-unpaid"


def _steps(told: list[EventInContext], own: dict[str, Narration]) -> list[StoryStep]:
    accounts = [line.account for event, *_ in told for line in event.lines]
    balances_minor = dict.fromkeys([f"card:{told[0].attempt.payment.card_id}", *accounts], 0)
    held_minor, steps = 0, []
    for event, attempt, figures, facts in told:
        held_minor += event.held_minor
        for line in event.lines:
            balances_minor[line.account] += line.amount_minor
        usual, words = usual_words(event.kind, facts), own.get(event.kind, Narration())
        steps.append(
            StoryStep(
                payment_id=attempt.payment.payment_id,
                kind=event.kind,
                stage=usual.stage,
                time=event.time,
                clock=_clock(event.time, attempt.payment.time),
                title=fill(if_true(words.title, facts) or usual.title, figures),
                text=fill(if_true(words.text, facts) or usual.text, figures),
                arrows=_in_one_firm(event.arrows) if attempt.is_closed_loop else event.arrows,
                lost=event.lost,
                message=event.message,
                moved_minor=event.moved_minor,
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


def _parties(steps: list[StoryStep], attempts: list[Attempt], merchant: str) -> list[Participant]:
    accounts = {
        role: [account for account in steps[-1].balances_minor if role_of(account) == role]
        for role in ROLES
    }
    seen = {role for step in steps for arrow in step.arrows for role in arrow}
    names = {
        "merchant": merchant,
        "network": " / ".join(dict.fromkeys(a.product.brand.label for a in attempts)),
        **{r: Party.parse(accounts[r][0]).brand for r in ("facilitator", "partner") if accounts[r]},
    }
    return [
        Participant(role, names.get(role, role.capitalize()), accounts[role])
        for role in ROLES
        if role in seen or accounts[role]
    ]


def _lesson_description(lesson: Lesson, told: list[EventInContext]) -> str:
    """Changed so far that its first question no longer applies, it says what does happen."""
    description, first = " ".join(lesson.description.split()), lesson.questions[:1]
    if first and not _asked(first, told):
        return f"{description} As set here: {about(told[-1].attempt)}".strip()
    return description


def _usual_questions() -> list[LessonQuestion]:
    return [LessonQuestion.check(question) for question in USUAL_QUESTIONS]


def _asked(questions: list[LessonQuestion], told: list[EventInContext]) -> list[tuple[str, str]]:
    """Those that apply. Each is about the attempt with its first step, or else the last attempt."""
    by_kind, asked = {each.event.kind: each for each in told}, []
    for question in questions:
        each = next((by_kind[kind] for kind in question.when if kind in by_kind), told[-1])
        if all_hold(question.when, each.facts | by_kind.keys()):
            asked.append((fill(question.ask, each.figures), fill(question.answer, each.figures)))
    return asked
