"""A purchase told as steps, each with its words, its message and everyone's balance."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ...actors.responses import Response
from ...core.units import HOUR, moment_at
from ..report import formats
from ..results import Run
from ..scenario import Scenario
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

    def total_minor(self, party: Party) -> int:
        return sum(self.steps[-1].balances_minor[account] for account in party.accounts)


class Scene(NamedTuple):
    beat: Beat
    attempt: Attempt
    figures: Figures


def tell(run: Run, payment_id: int, lesson: Lesson | None = None) -> Story:
    """The story of the purchase that this payment was an attempt at."""
    attempts = read_purchase(run, payment_id)
    merchant = lesson.merchant.name if lesson else f"Merchant {attempts[0].payment.merchant_id}"
    scenes = _scenes(attempts, run.scenario, merchant)
    steps = _steps(scenes, lesson.narration if lesson else {})
    return Story(
        title=(lesson.title or lesson.name) if lesson else f"Payment {payment_id}",
        description=" ".join(lesson.description.split()) if lesson else _about(scenes[-1]),
        parties=_parties(steps, attempts, merchant),
        steps=steps,
        questions=_questions(lesson, scenes) if lesson else [],
        details=details(run, attempts, payment_id),
        attempts=attempts,
    )


def _scenes(attempts: list[Attempt], scenario: Scenario, merchant: str) -> list[Scene]:
    shared, scenes = total_figures(attempts) | {"merchant": merchant}, list[Scene]()
    for previous, attempt in zip([None, *attempts], attempts, strict=False):
        figures = shared | attempt_figures(attempt, scenario)
        beats = Messages(attempt, previous, merchant).beats()
        beats += money_beats(attempt, scenario.disputes)
        scenes += [Scene(b, attempt, figures | {"moved": dollars(b.moved_minor)}) for b in beats]
    last = scenes[-1]
    scenes.sort(key=lambda scene: round(scene.beat.time, 5))
    ending = Beat(_ending(last.attempt), scenes[-1].beat.time, along("cardholder"))
    return [*scenes, last._replace(beat=ending)]


def _about(scene: Scene) -> str:
    payment, figures = scene.attempt.payment, scene.figures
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


def _steps(scenes: list[Scene], own: dict[str, Narration]) -> list[Step]:
    accounts = [line.account for beat, _, _ in scenes for line in beat.lines]
    balances_minor = dict.fromkeys([f"card:{scenes[0].attempt.payment.card_id}", *accounts], 0)
    held_minor, steps = 0, []
    for beat, attempt, figures in scenes:
        held_minor += beat.held_minor
        for line in beat.lines:
            balances_minor[line.account] += line.amount_minor
        usual, words = KINDS[beat.kind], own.get(beat.kind, Narration())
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


def _questions(lesson: Lesson, scenes: list[Scene]) -> list[tuple[str, str]]:
    """The lesson's own that still apply, or else the usual ones."""
    figures_at = {scene.beat.kind: scene.figures for scene in scenes}

    def asked(questions: Iterable[Question]) -> Iterator[tuple[str, str]]:
        for question in questions:
            if all(kind in figures_at for kind in question.when):
                figures = figures_at[question.when[0]] if question.when else scenes[-1].figures
                yield fill(question.ask, figures), fill(question.answer, figures)

    return [*asked(lesson.questions)] or [*asked(map(Question.check, USUAL_QUESTIONS))]
