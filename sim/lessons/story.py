"""A purchase told as steps, each with its words, its message and everyone's balance."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ...actors.messages.responses import Response
from ...core.units import HOUR, moment_at
from ..report import formats
from ..results import Run
from ..scenario import Scenario
from .beats import Arrow, Beat, along
from .circumstances import circumstances
from .details import Detail, details
from .figures import (
    Figures,
    account_name,
    attempt_figures,
    card_label,
    dollars,
    step_figures,
    total_figures,
)
from .iso import Fields
from .messages import Messages
from .money import money_beats, party_of
from .narration import USUAL_QUESTIONS, all_hold, fill, if_true, usual_script
from .outcomes import dispute_bearer, outcome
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
    title: str
    description: str
    parties: list[Party]
    steps: list[Step]
    questions: list[tuple[str, str]]  # with their answers
    details: list[Detail]
    attempts: list[Attempt]

    def name_of(self, role: str) -> str:
        return next(party.name for party in self.parties if party.role == role)

    def attempt_label(self, step: Step) -> str | None:
        """Tells the attempts apart, where there are several."""
        ids = [attempt.payment.payment_id for attempt in self.attempts]
        if len(ids) == 1 or step.is_ending:
            return None
        return f"Attempt {ids.index(step.payment_id) + 1}, payment {step.payment_id}"

    def total_minor(self, party: Party) -> int:
        return sum(self.steps[-1].balances_minor[account] for account in party.accounts)


class Scene(NamedTuple):
    beat: Beat
    attempt: Attempt
    figures: Figures
    facts: set[str]  # the attempt's circumstances and kinds of step


def tell(run: Run, payment_id: int, lesson: Lesson | None = None) -> Story:
    """The story of the purchase that this payment was an attempt at.

    Its heading and its details are of that attempt, or for a lesson of the whole purchase.
    """
    attempts = read_purchase(run, payment_id)
    merchant = lesson.merchant.name if lesson else f"Merchant {attempts[0].payment.merchant_id}"
    scenes = _scenes(attempts, run.scenario, merchant)
    steps = _steps(scenes, lesson.narration if lesson else {})
    parties = _parties(steps, attempts, merchant)
    if lesson:
        title, description = lesson.title or lesson.name, _lesson_description(lesson, scenes)
        questions = _asked(lesson.questions, scenes) or _asked(_usual_questions(), scenes)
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
    facts = f"{payment.channel}, {payment.category}, in truth {truth}".replace("-", " ")
    return (
        f"{dollars(payment.amount_minor)} on {card_label(attempt)}, {facts}."
        f" {attempt.response.label}; {outcome(payment.cells).lower()}."
    )


def _sequel(opened: Attempt, last: Attempt) -> str:
    same_card = opened.payment.card_id == last.payment.card_id
    card = "the same card" if same_card else f"another card ({card_label(last)})"
    first_id, last_id = opened.payment.payment_id, last.payment.payment_id
    return f"Payment {first_id} charged nothing; the last try was {last_id}, on {card}."


def _scenes(attempts: list[Attempt], scenario: Scenario, merchant: str) -> list[Scene]:
    shared, scenes = total_figures(attempts) | {"merchant": merchant}, list[Scene]()
    for previous, attempt in zip([None, *attempts], attempts, strict=False):
        figures = shared | attempt_figures(attempt, scenario)
        beats = Messages(attempt, previous, merchant).beats()
        beats += money_beats(attempt, scenario.disputes)
        facts = circumstances(attempt, scenario) | {beat.kind for beat in beats}
        scenes += [Scene(b, attempt, figures | step_figures(b, attempt), facts) for b in beats]
    last = scenes[-1]
    scenes.sort(key=lambda scene: round(scene.beat.time, 5))
    ending = Beat(_ending(last.attempt), scenes[-1].beat.time, along("cardholder"))
    return [*scenes, last._replace(beat=ending)]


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


def _steps(scenes: list[Scene], own: dict[str, Narration]) -> list[Step]:
    accounts = [line.account for beat, *_ in scenes for line in beat.lines]
    balances_minor = dict.fromkeys([f"card:{scenes[0].attempt.payment.card_id}", *accounts], 0)
    held_minor, steps = 0, []
    for beat, attempt, figures, facts in scenes:
        held_minor += beat.held_minor
        for line in beat.lines:
            balances_minor[line.account] += line.amount_minor
        usual, words = usual_script(beat.kind, facts), own.get(beat.kind, Narration())
        steps.append(
            Step(
                payment_id=attempt.payment.payment_id,
                kind=beat.kind,
                stage=usual.stage,
                time=beat.time,
                clock=_clock(beat.time, attempt.payment.time),
                title=fill(if_true(words.title, facts) or usual.title, figures),
                text=fill(if_true(words.text, facts) or usual.text, figures),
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


def _lesson_description(lesson: Lesson, scenes: list[Scene]) -> str:
    """Changed so far that its first question no longer applies, it says what does happen."""
    description, first = " ".join(lesson.description.split()), lesson.questions[:1]
    if first and not _asked(first, scenes):
        return f"{description} As set here: {about(scenes[-1].attempt)}".strip()
    return description


def _usual_questions() -> list[Question]:
    return [Question.check(question) for question in USUAL_QUESTIONS]


def _asked(questions: list[Question], scenes: list[Scene]) -> list[tuple[str, str]]:
    """Those that apply. Each is about the attempt with its first step, or else the last attempt."""
    scene_of, asked = {scene.beat.kind: scene for scene in scenes}, []
    for question in questions:
        scene = next((scene_of[kind] for kind in question.when if kind in scene_of), scenes[-1])
        if all_hold(question.when, scene.facts | scene_of.keys()):
            asked.append((fill(question.ask, scene.figures), fill(question.answer, scene.figures)))
    return asked
