"""Everything that a scenario file can say. The defaults are the baseline."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from math import inf
from operator import attrgetter
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_serializer, field_validator, model_validator

from ...actors.back_office.settings import DisputeSettings, LifecycleSettings, SettlementSettings
from ...actors.incidents import Incident
from ...actors.settings import (
    PROCESSORS,
    BackgroundLoad,
    CustomerSettings,
    GatewaySettings,
    IssuerSettings,
    NetworkSettings,
    PosSettings,
    ProcessorSettings,
    issuer_names,
)
from ...core.errors import InputError
from ...core.settings import Settings, slug
from ...core.units import DAY, Count, Duration, Moment, at_most, moment_at, resolve, seconds_at
from ...fees.settings import FeeSettings, IssuingSettings, RewardsSettings
from ...fees.tariff import DatedTariff
from ...fraud.attacks.settings import AttackSettings, TacticsChange, Wave
from ...fraud.settings import DefenceSettings
from . import consistency
from .changes import DatedChange
from .parties import NamedIssuer, NamedMerchant, NamedProcessor, own_keys
from .world import GroupDeal, PopulationSettings, Surge, TrafficSettings, check_size

FORMAT_VERSION = 2
MOST_PAYMENTS = 500_000_000
MOST_BACKGROUND_PAYMENTS = 50_000_000

EVENT_KEYS = (
    *("incidents", "background", "traffic.surges", "traffic.group_deals"),
    *("fraud.waves", "fraud.changes", "changes"),
)

Event = Incident | BackgroundLoad | Surge | GroupDeal | Wave | TacticsChange | DatedChange


def falls_in(event: Event, start: float, end: float) -> bool:
    """Traffic and fraud also come before the run, so theirs may be under way when it starts."""
    begins = resolve(event.start, start)
    if isinstance(event, Incident | BackgroundLoad | DatedChange):
        return start <= begins < end
    return begins < end and (isinstance(event, TacticsChange) or begins + event.duration > start)


class FraudSettings(DefenceSettings, AttackSettings):
    pass


class Scenario(Settings):
    """Every setting of a run, checked."""

    format_version: int = FORMAT_VERSION
    """The version of this file format."""
    name: Annotated[str, Field(min_length=1, max_length=100)] = "baseline"
    """What the run is called. Unset, it is the file's name."""
    description: Annotated[str, Field(max_length=2_000)] = ""
    """The question that the scenario answers."""
    seed: Annotated[Count, Field(ge=0)] = 1
    """The same seed gives the same people, purchases and results."""
    start: Moment = datetime(2026, 6, 1)
    """The date, and optionally the time, at which traffic begins."""
    duration: Annotated[Duration, Field(ge=1), at_most(3_650 * DAY)] = 30 * DAY
    """How long traffic lasts. The clock runs on until every hold, payout and dispute is closed."""

    population: PopulationSettings = PopulationSettings()
    """Who pays, who is paid, and with which cards."""
    traffic: TrafficSettings = TrafficSettings()
    """What people set out to buy."""
    customers: CustomerSettings = CustomerSettings()
    """What people do when a payment fails."""
    fraud: FraudSettings = FraudSettings()
    """The attacks, and the model that meets them."""
    fees: FeeSettings = FeeSettings()
    """What payments cost."""
    rewards: RewardsSettings = RewardsSettings()
    """What cardholders earn."""
    issuing: IssuingSettings = IssuingSettings()
    """What it costs a bank to keep card accounts."""

    pos: PosSettings = PosSettings()
    """All tills and checkout pages together."""
    gateway: GatewaySettings = GatewaySettings()
    """The gateway."""
    processor: ProcessorSettings = ProcessorSettings()
    """The processor, and its backup."""
    network: NetworkSettings = NetworkSettings()
    """Each of the four card networks."""
    issuer: IssuerSettings = IssuerSettings()
    """Each issuer."""

    lifecycle: LifecycleSettings = LifecycleSettings()
    """What becomes of a sale after it is approved."""
    disputes: DisputeSettings = DisputeSettings()
    """Chargebacks and their outcomes."""
    settlement: SettlementSettings = SettlementSettings()
    """When money moves, and what the parties behind the merchant charge each other."""

    merchants: list[NamedMerchant] = Field(default=[], max_length=200)
    """Merchants of your own, each a [[merchants]] table. All their customers are simulated."""
    processors: list[NamedProcessor] = Field(default=[], max_length=20)
    """Processors in place of the usual two, in order of preference. A key that one leaves out
    follows [processor]."""
    issuers: list[NamedIssuer] = Field(default=[], max_length=50)
    """Issuers of your own. A key that one leaves out follows [issuer]."""
    changes: list[DatedChange] = Field(default=[], max_length=200)
    """Settings that change on a date, each a [[changes]] table."""
    incidents: list[Incident] = Field(default=[], max_length=1_000)
    """Failures, each an [[incidents]] table."""
    background: list[BackgroundLoad] = Field(default=[], max_length=1_000)
    """Anonymous load that fills the queues but moves no money, each a [[background]] table."""

    @property
    def start_time(self) -> float:
        return seconds_at(self.start)

    @property
    def end_time(self) -> float:
        return self.start_time + self.duration

    @property
    def events(self) -> dict[str, Sequence[Event]]:
        """All that happens on a date, by key."""
        return {key: attrgetter(key)(self) for key in EVENT_KEYS}

    @property
    def processor_names(self) -> list[str]:
        return [each.name for each in self.processors] or [*PROCESSORS]

    @property
    def new_issuers(self) -> list[NamedIssuer]:
        usual = issuer_names(self.population.issuers)
        return [each for each in self.issuers if slug(each.name) not in usual]

    @property
    def purchases_a_day(self) -> float:
        """Of drawn traffic, about."""
        made_up = bool(self.population.merchant_count) * self.population.cardholders
        named = self.traffic.scale * sum(each.sales_a_month for each in self.merchants)
        return (made_up * self.traffic.payments_a_month + named) / 30

    @property
    def attacks(self) -> AttackSettings:
        """With the tactics that dated changes set."""
        dated = filter(None, (change.tactics for change in self.changes))
        return self.fraud.model_copy(update={"changes": [*self.fraud.changes, *dated]})

    def eras(self) -> list[tuple[float, "Scenario"]]:
        """The settings in force from each moment on, earliest first."""
        eras: list[tuple[float, Scenario]] = [(-inf, self)]
        starts = [resolve(change.start, self.start_time) for change in self.changes]
        data = (
            self.model_dump(mode="json", exclude_none=True, exclude={"changes"}) if starts else {}
        )
        for place in sorted(range(len(starts)), key=starts.__getitem__):
            try:
                data = self.changes[place].applied_to(data, Scenario)
                eras.append((starts[place], type(self).check(data)))
            except InputError as error:
                raise error.within(f"changes[{place + 1}].set") from None
        return eras

    def tariff(self) -> DatedTariff:
        """The fee engine, with every dated change of rates."""
        return DatedTariff([(since, era.fees) for since, era in self.eras()])

    def at(self, time: float) -> "Scenario":
        return next(era for since, era in reversed(self.eras()) if since <= time)

    @field_validator("format_version")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if not 1 <= version <= FORMAT_VERSION:
            raise ValueError(f"this fourparty reads versions 1 to {FORMAT_VERSION}. Upgrade it.")
        return FORMAT_VERSION

    @field_validator("start")
    @classmethod
    def _is_in_our_era(cls, start: datetime) -> datetime:
        if not 2000 <= start.year <= 2100:
            raise ValueError("must be between the years 2000 and 2100.")
        return start

    @field_validator("incidents")
    @classmethod
    def _actors_exist(cls, incidents: list[Incident], info: ValidationInfo) -> list[Incident]:
        if unknown := [*consistency.unknown_actors(incidents, info.data)]:
            raise ValueError(" ".join(unknown))
        return incidents

    @field_serializer("processors", "issuers")
    def _keep_inheriting(self, parties: list[Settings]) -> list[dict[str, Any]]:
        return [*map(own_keys, parties)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if found := [*consistency.problems(self)]:
            raise ValueError(" ".join(found))
        return self

    @model_validator(mode="after")
    def _events_fall_in_the_run(self) -> Self:
        start, end = self.start_time, self.end_time
        for key, events in self.events.items():
            for number, event in enumerate(events, 1):
                if not falls_in(event, start, end):
                    raise ValueError(
                        f"{key}: number {number} starts outside the run, which lasts from"
                        f" {moment_at(start)} to {moment_at(end)}. Change its start or the run's"
                        " duration."
                    )
        for name, shift in self.fees.shifts.items():
            if shift.starts and seconds_at(shift.starts) >= end:
                raise ValueError(
                    f"fees.shifts.{name}.starts: is outside the run, which ends at"
                    f" {moment_at(end)}. Change it or the run's duration."
                )
        return self

    @model_validator(mode="after")
    def _is_not_too_large(self) -> Self:
        check_size(self.purchases_a_day, self.traffic, self.fraud)
        if self.purchases_a_day * self.duration / DAY > MOST_PAYMENTS:
            raise ValueError(
                f"asks for more than the limit of {MOST_PAYMENTS:,} payments."
                " Lower duration or population.cardholders."
            )
        if sum(load.payments for load in self.background) > MOST_BACKGROUND_PAYMENTS:
            raise ValueError(
                f"background: is over the limit of {MOST_BACKGROUND_PAYMENTS:,} payments."
                " Lower its rate or its duration."
            )
        return self

    @model_validator(mode="after")
    def _changes_apply(self) -> Self:
        try:
            eras = [era for _, era in self.eras()]
        except InputError as error:
            raise ValueError(" ".join(error.problems)) from None
        for before, after in pairwise(eras):
            if after.fees.plan and after.merchants != before.merchants:
                raise ValueError("changes: fees.plan overrules a merchant's plan. Change that one.")
        return self
