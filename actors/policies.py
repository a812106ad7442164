"""The four decisions that parties make. Each is one call on a policy, which sees only the request.

The classes here are the built-in behaviour. To decide otherwise, subclass one.
"""

from dataclasses import dataclass
from math import inf

from ..core.columns import Array
from ..core.settings import slug
from ..core.streams import KeyedDraws
from ..core.units import HOUR
from ..core.vocabulary import Authentication, Channel, Decision
from ..fraud.detector import Detector
from .messages.message import Request
from .messages.responses import APPROVED, SYSTEM_FAILURES, Response
from .settings import GatewaySettings, PosSettings, RiskSettings

_RESPONSES = list(Response)
_APPROVE = Decision.APPROVE  # looked up for every payment, and quicker by this name


class RoutingPolicy:
    """The gateway's: use the first processor that has not just failed several times in a row."""

    def __init__(self, settings: GatewaySettings, processors: list[str]) -> None:
        self._failures = dict.fromkeys(processors, 0)
        self._avoid_until: dict[str, float] = {}
        self.configure(settings)

    def configure(self, settings: GatewaySettings) -> None:
        *first, last = sorted(self._failures, key=lambda name: slug(name) != slug(settings.prefer))
        self.settings, self._last_resort = settings, last
        self._avoid_until = {name: self._avoid_until.get(name, -inf) for name in first}

    def route(self, request: Request, now: float) -> str:
        for processor, until in self._avoid_until.items():
            if now >= until:
                return processor
        return self._last_resort

    def on_success(self, processor: str) -> None:
        """It brought back an answer from further on, whatever that answer was."""
        self._failures[processor] = 0

    def on_failure(self, processor: str, now: float) -> bool:
        """It refused a payment, or let one time out. Returns whether traffic now turns from it."""
        if now < self._avoid_until.get(processor, inf):
            return False
        self._failures[processor] += 1
        turns = self.settings.failover and self._failures[processor] >= self.settings.failover_after
        if turns:
            self._avoid_until[processor] = now + self.settings.failback
        return turns


class ScreeningPolicy:
    """The network's: score a payment for fraud, and approve, challenge or decline it."""

    def __init__(self, detector: Detector) -> None:
        self.detector = detector

    def screen(self, request: Request, now: float) -> tuple[float, Decision]:
        """The score, or NaN if there is none, and what to do."""
        detector, amount_minor, channel = self.detector, request.amount_minor, request.channel
        score = detector.score(
            request.trace,
            now,
            request.card.account,
            request.merchant,
            amount_minor,
            channel,
            request.device,
            request.distance_km,
        )
        if not score >= detector.approve_below:
            return score, _APPROVE
        decision = detector.decide(score, amount_minor, channel == Channel.ONLINE)
        just_passed = request.authentication is Authentication.CHALLENGED
        return score, _APPROVE if just_passed and decision is Decision.CHALLENGE else decision

    def on_decline(self, request: Request) -> None:
        """Nobody reports a declined attempt, so the model must not take silence as innocence."""
        self.detector.note_decline(request.trace)


class AuthorizationPolicy:
    """An issuer's, once the card has proved sound: approve what the funds cover."""

    def authorize(self, request: Request, available_minor: int) -> Response:
        return APPROVED if request.amount_minor <= available_minor else Response.INSUFFICIENT_FUNDS

    def configure(self, settings: RiskSettings) -> None:
        """Its issuer's settings have changed."""


class LoggedAnswers(AuthorizationPolicy):
    """A log holds no balances, so its answer to a purchase stands for the issuer's."""

    def __init__(self, answers: Array, otherwise: AuthorizationPolicy) -> None:
        """`answers` are by purchase id. A purchase that is not the log's has a far larger one."""
        self._answers, self._rows, self._otherwise = answers.data, len(answers), otherwise

    def authorize(self, request: Request, available_minor: int) -> Response:
        if request.purchase_id < self._rows:
            return _RESPONSES[self._answers[request.purchase_id]]
        return self._otherwise.authorize(request, available_minor)

    def configure(self, settings: RiskSettings) -> None:
        self._otherwise.configure(settings)


class RetryPolicy:
    """The POS's: try again after a system failure, waiting longer each time."""

    def __init__(self, settings: PosSettings, seed: int) -> None:
        self.settings, self._jitter = settings, KeyedDraws(seed, "backoff")

    def retry(self, request: Request, response: Response, retries: int) -> float | None:
        """How long to wait before the next try, or None for no more. `retries` are those so far."""
        settings = self.settings
        if response not in SYSTEM_FAILURES or retries >= settings.retries:
            return None
        wait = min(settings.backoff * settings.backoff_growth**retries, HOUR)
        return wait * (0.5 + self._jitter.one(request.purchase_id, request.attempt))


@dataclass(frozen=True)
class Policies:
    """Those to use in place of the built-in ones."""

    routing: RoutingPolicy | None = None
    screening: ScreeningPolicy | None = None
    authorization: AuthorizationPolicy | None = None
    retry: RetryPolicy | None = None
