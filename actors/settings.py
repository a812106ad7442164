"""How each actor in the authorization chain is set up. Every default is assumed unless marked."""

from math import sin
from typing import Annotated

from pydantic import Field

from ..core.formats import words
from ..core.settings import Settings, one_of
from ..core.units import DAY, HOUR, MINUTE, Cents, Count, Duration, Number, Share, When, at_most
from ..core.vocabulary import Brand
from .engine.settings import NodeSettings, Servers, Spread, Stalls, Step

PROCESSORS = ("processor", "backup-processor")

Timer = Annotated[Duration, Field(gt=0), at_most(10 * MINUTE)]
Repeat = Annotated[Duration, Field(ge=1), at_most(HOUR)]
Period = Annotated[Duration, Field(gt=0), at_most(365 * DAY)]


class PosSettings(NodeSettings):
    servers: Servers = 100_000
    service: Step = 0.12
    spread: Spread = 0.7
    link: Step = 0.04
    timeout: Timer = 30.0
    """How long it waits for an answer before it gives up and sends a reversal."""
    retries: Annotated[Count, Field(ge=0, le=20)] = 1
    """How often it tries again by itself after a timeout or a system error."""
    backoff: Step = 5.0
    """The wait before its first retry."""
    backoff_growth: Annotated[Number, Field(ge=1, le=4)] = 2.0
    """Each further wait is this many times longer, up to an hour."""
    repeat: Repeat = 30.0
    """The wait before it repeats an unacknowledged reversal. It doubles, up to an hour."""
    duplicates: Share = 0.002
    """The share of online payments that are sent twice, as by a double click."""


class GatewaySettings(NodeSettings):
    servers: Servers = 256
    service: Step = 0.04
    spread: Spread = 0.9
    stalls: Stalls = 0.0001
    link: Step = 0.015
    card_check: Annotated[str, one_of("zero-amount", "luhn")] = "zero-amount"
    """How a card is checked when it is put on file: zero-amount asks the issuer, luhn does not."""
    prefer: str | None = None
    """The processor that it tries first. Unset, it is the first one listed."""
    failover: bool = True
    """Whether it turns to the backup processor when the first one fails."""
    failover_after: Annotated[Count, Field(ge=1)] = 5
    """How many failures in a row make it turn."""
    failback: Period = 2 * MINUTE
    """How long it stays with the backup before it tries the first processor again."""


class ProcessorSettings(NodeSettings):
    service: Step = 0.025


class StandInSettings(Settings):
    enabled: bool = True
    """Whether the network may approve for an issuer that does not answer."""
    limit_minor: Cents = 20_000
    """The largest payment that it approves."""
    daily_count: Annotated[Count, Field(ge=0)] = 5
    """The most payments that it approves on one card in a day."""
    daily_limit_minor: Cents = 50_000
    """The most that it approves on one card in a day."""


class NetworkSettings(NodeSettings):
    service: Step = 0.015
    timeout: Timer = 10.0
    """How long it waits for the issuer (second-hand: Visa's US timer)."""
    repeat: Repeat = 60.0
    """The wait before it repeats an unacknowledged advice or reversal. It doubles, to an hour."""
    stand_in: StandInSettings = StandInSettings()
    """Approving on an issuer's behalf."""


class ThreeDSecureSettings(Settings):
    challenge_above_minor: Cents = 25_000
    """A larger payment is always challenged."""
    challenge_beyond_km: Annotated[Number, Field(ge=0)] = 200
    """So is one from a device that seems to be further than this from the cardholder's home."""
    challenge_others: Share = 0.35
    """The share of the rest that are. Set so that about 54% in all are not (second-hand: North
    America, 2025)."""


class RiskSettings(Settings):
    enabled: bool = True
    """Whether it has limits and a score. Without them it approves whatever the funds cover."""
    threshold: Annotated[Number, Field(ge=0)] = 66
    """It answers 05 above this many points. Seven fewer make that about twice as frequent."""
    daily_count: Annotated[Count, Field(ge=0)] = 20
    """The most payments that it approves on one card in a day."""
    daily_debit_limit_minor: Cents = 250_000
    """The most that it approves on one debit or prepaid card in a day."""
    variety: Share = 0.3
    """Issuers differ. Their limits lie within this share of the above, and their thresholds within
    a quarter of it. The largest has them exactly."""

    def of_issuer(self, rank: int) -> "RiskSettings":
        """Each turn of the golden angle puts one more issuer between the others."""
        lean = self.variety * sin(2.4 * rank)
        own = {
            "threshold": self.threshold * (1 + lean / 4),
            "daily_count": round(self.daily_count * (1 + lean)),
            "daily_debit_limit_minor": round(self.daily_debit_limit_minor * (1 + lean)),
        }
        return self.model_copy(update=own)


class IssuerSettings(NodeSettings):
    servers: Servers = 64
    service: Step = 0.11
    spread: Spread = 1.0
    stalls: Stalls = 0.0001
    hold_validity: Annotated[Period, Field(ge=HOUR)] | None = None
    """When a hold that was never cleared or reversed expires. Unset, it follows the network's rule
    for that kind of payment: 5 to 30 days."""
    three_d_secure: ThreeDSecureSettings = ThreeDSecureSettings()
    """Which payers it challenges, at merchants that use 3-D Secure."""
    risk: RiskSettings = RiskSettings()
    """What it declines though the card is sound and has the funds."""


class CustomerSettings(Settings):
    retype: Share = 0.7
    """The share who correct their card details after a decline for wrong ones."""
    other_card: Share = 0.6
    """The share who try another card, if they have one, after any other decline."""
    attempts: Annotated[Count, Field(ge=1, le=10)] = 3
    """The most tries that a customer makes at one purchase."""
    pause: Step = 25.0
    """How long another try or a 3-D Secure challenge takes them."""
    abandon_challenge: Share = 0.15
    """The share who give up at a 3-D Secure challenge (second-hand: North America, 2025)."""
    thief_passes_challenge: Share = 0.05
    """The share of challenges that someone with stolen details passes."""
    takeover_passes_challenge: Share = 0.5
    """The same for someone who has taken over the account."""


class BackgroundLoad(Settings):
    start: When = 0.0
    """When it begins: a date, or a time after the start."""
    duration: Period
    """How long it lasts."""
    rate: Annotated[Number, Field(ge=0, le=200_000)]
    """Anonymous payments a second."""
    end_rate: Annotated[Number, Field(ge=0, le=200_000)] | None = None
    """The rate at its end, reached in a straight line. Unset, the rate stays level."""

    @property
    def rates(self) -> tuple[float, float]:
        return self.rate, self.rate if self.end_rate is None else self.end_rate

    @property
    def payments(self) -> float:
        return self.duration * sum(self.rates) / 2


def actor_label(name: str) -> str:
    """An actor's or an account's name for people: "issuer-1" is "Issuer 1"."""
    return "POS" if name == "pos" else words(name)


def issuer_names(banks: int) -> list[str]:
    """The banks from the largest down, the two networks that issue cards, and all banks abroad."""
    return [*(f"issuer-{n + 1}" for n in range(banks)), "discover", "amex", "foreign-banks"]


def processor_role(place: int) -> str:
    """An incident can call the first two by their roles, and any other only by its name."""
    return PROCESSORS[place] if place < len(PROCESSORS) else "reserve-processor"


def actor_names(banks: int) -> list[str]:
    """All that an incident can hit."""
    roles = ["pos", "gateway", *PROCESSORS, "network", "issuer"]
    return [*dict.fromkeys([*roles, *Brand.slugs(), *issuer_names(banks)])]
