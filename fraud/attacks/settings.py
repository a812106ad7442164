"""The attackers' half of a scenario's `[fraud]` table."""

from collections.abc import Mapping
from math import inf
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, Field, JsonValue, model_validator

from ...core.errors import InputError
from ...core.settings import Settings, tidy
from ...core.units import Duration, Share, When, format_percent, resolve
from ...core.vocabulary import FraudType
from .account_takeover import AccountTakeover
from .attack import Attack
from .card_testing import CardTesting
from .first_party import FirstParty
from .lost_or_stolen import LostOrStolen
from .skimming import Skimming
from .stolen_details import StolenDetails

Table = TypeVar("Table", bound=Settings)


def _up_to(limit: float) -> AfterValidator:
    def check(share: float) -> float:
        if share > limit:
            raise ValueError(f"{format_percent(share)} is over the limit of {limit:.0%}.")
        return share

    return AfterValidator(check)


class Tactics(Settings):
    """All that fraudsters can change on a date."""

    rate: Annotated[Share, _up_to(0.5)] = 0.003
    """The share of attempts that are fraud, before any defence reacts. At most 50%."""
    difficulty: Share = 0.25
    """The chance that a fraudster hides each sign: amount, merchant, device, place, hour, pace."""
    card_testing: CardTesting = CardTesting()
    """Tiny payments that find the live cards on a list, which are then spent."""
    stolen_details: StolenDetails = StolenDetails()
    """Stolen card details used online, by phone and for subscriptions."""
    skimming: Skimming = Skimming()
    """Copies of the cards used at one merchant."""
    lost_or_stolen: LostOrStolen = LostOrStolen()
    """The card itself in the wrong hands."""
    account_takeover: AccountTakeover = AccountTakeover()
    """A shopping account entered with a stolen password."""
    first_party: FirstParty = FirstParty()
    """The cardholder's own purchase, disputed later."""

    @property
    def attacks(self) -> list[Attack]:
        return [table for table in vars(self).values() if isinstance(table, Attack)]

    @model_validator(mode="after")
    def _has_an_attack(self) -> Self:
        if self.rate and not any(attack.weight for attack in self.attacks):
            raise ValueError('every attack has a weight of 0. Raise one, or set rate = "0%".')
        return self


class Wave(Settings):
    attack: FraudType
    """The attack that the wave is made of."""
    start: When
    """When it begins: a date, or a time after the start of the run."""
    duration: Duration = Field(gt=0)
    """How long new episodes keep beginning."""
    rate: Annotated[Share, _up_to(0.95)]
    """Its attempts, as a share of themselves and the genuine ones of that period."""
    tactics: dict[str, JsonValue] = {}
    """Settings of that attack that differ in this wave, as in { amount = "$40" }."""

    @model_validator(mode="after")
    def _is_an_attack(self) -> Self:
        if self.attack in (FraudType.NONE, FraudType.LABELLED):
            raise ValueError(f"needs an attack. Choose from: {', '.join(FraudType.slugs()[1:-1])}.")
        return self

    def attack_under(self, tactics: Tactics, source: str | None = None) -> Attack:
        usual = next(attack for attack in tactics.attacks if attack.kind == self.attack)
        return _patched(type(usual), usual, self.tactics, source)


class TacticsChange(Settings):
    start: When
    """When new episodes begin to follow it: a date, or a time after the start of the run."""
    tactics: dict[str, JsonValue]
    """The new rate, difficulty or settings of attacks, as in { skimming.weight = 40 }."""


class AttackSettings(Tactics):
    lower_to: Share = 0.5
    """After a decline, the most that a fraudster asks for, as a share of it (assumed)."""
    give_up: Share = 0.25
    """The chance that a decline makes a fraudster drop the card (assumed)."""
    false_reports: Share = 0.0001
    """The share of genuine purchases that their payers fail to recognise, and report (assumed)."""
    waves: list[Wave] = Field(default=[], max_length=100)
    """Bouts of one attack on top of the usual fraud, each a [[fraud.waves]] table."""
    changes: list[TacticsChange] = Field(default=[], max_length=100)
    """Lasting changes of tactics, each a [[fraud.changes]] table."""

    def eras(self, run_start: float) -> list[tuple[float, Tactics]]:
        """The tactics in force from each moment on, earliest first."""
        eras: list[tuple[float, Tactics]] = [(-inf, self)]
        for change in sorted(self.changes, key=lambda change: resolve(change.start, run_start)):
            tactics = _patched(Tactics, eras[-1][1], change.tactics)
            eras.append((resolve(change.start, run_start), tactics))
        return eras

    @model_validator(mode="after")
    def _tactics_apply(self) -> Self:
        try:
            for number, wave in enumerate(self.waves, 1):
                wave.attack_under(self, f"waves[{number}].tactics")
            tactics: Tactics = self
            for number, change in enumerate(self.changes, 1):
                tactics = _patched(Tactics, tactics, change.tactics, f"changes[{number}].tactics")
        except InputError as error:
            raise ValueError(" ".join(error.problems)) from None
        return self


def _patched(
    model: type[Table], base: Settings, patch: Mapping[str, Any], source: str | None = None
) -> Table:
    """`base` with the keys of `patch` replaced, table by table."""
    data = base.model_dump(mode="json", include=set(model.model_fields))
    for key, value in tidy(model, patch).items():
        both_tables = isinstance(value, Mapping) and isinstance(data.get(key), Mapping)
        data[key] = {**data[key], **value} if both_tables else value
    return model.check(data, source)
