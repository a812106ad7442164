"""The trade that plans are compared on: a typical business's, or a merchant's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.vocabulary import CARD_PRESENT, Category, Channel
from ..prices import A_MONTH, parse_amount, parse_currency
from ..takings import UNKNOWN, Takings, Tickets
from .businesses import DEFAULT_BUSINESS, Mix, presets

if TYPE_CHECKING:
    from ..exports.reading import Export

TYPICAL_SIZES = 500  # enough different amounts for the rounding of fees to even out
TICKET_LIMIT_MINOR = 1_000_000_00
MONTHS_LIMITS = (0.01, 1_200)


@dataclass(frozen=True)
class Trade:
    """The sales that plans are compared on: a typical business's, or a merchant's own."""

    takings: Takings
    months: float  # that the takings cover
    category: Category
    mix: Mix  # fills in whatever the takings do not say
    is_channel_assumed: bool = False  # neither a file nor its owner said where it sells

    @classmethod
    def typical(
        cls,
        business: str = DEFAULT_BUSINESS,
        *,
        volume: object = None,
        ticket: object = None,
        mix: Mapping[str, Any] | None = None,
        currency: str = "USD",
    ) -> Self:
        """A month of a kind of business. `volume` and `ticket` are in major units."""
        preset = presets().business(business)
        try:
            currency = parse_currency(currency)
        except ValueError as error:
            raise InputError(str(error)) from None
        volume_minor = _amount("Monthly card sales", volume, currency) or preset.volume_minor
        ticket_minor = _amount("Average sale", ticket, currency) or preset.ticket_minor
        if ticket_minor > TICKET_LIMIT_MINOR:
            raise InputError(f'Average sale: "{ticket}" is too large for a card payment.')
        if ticket_minor > volume_minor:
            raise InputError("The average sale is more than a whole month's card sales. Lower it.")
        steps = (np.arange(TYPICAL_SIZES) + 0.5) / TYPICAL_SIZES
        sizes = np.exp(preset.spread * np.array([*map(NormalDist().inv_cdf, steps)]))
        sales = Tickets.of(np.maximum(np.rint(sizes / sizes.mean() * ticket_minor), 1))
        sales = sales.times(volume_minor / sales.value_minor)
        changed = preset.mix.changed(mix or {})
        takings = Takings(currency, sales, sales.times(changed.refunds), None, None)
        return cls(takings, 1.0, preset.category, changed)

    @classmethod
    def recorded(
        cls,
        export: "Export",
        business: str = DEFAULT_BUSINESS,
        *,
        currency: str | None = None,
        mix: Mapping[str, Any] | None = None,
        months: float | None = None,
    ) -> Self:
        """An export's sales in one currency: by default, the one with most sales."""
        sold = {takings.currency: takings for takings in export.takings if takings.count}
        currency = (currency or next(iter(sold))).upper()
        if currency not in sold:
            raise InputError(f"The file has no sales in {currency}. Choose {' or '.join(sold)}.")
        months = export.period.months if months is None else months
        return cls.assuming(sold[currency], months, business, export.online_share, mix or {})

    @classmethod
    def assuming(
        cls,
        takings: Takings,
        months: float,
        business: str,
        online_share: float | None,
        changes: Mapping[str, Any],
    ) -> Self:
        """Real takings, with a kind of business to supply what they do not say."""
        if not MONTHS_LIMITS[0] <= months <= MONTHS_LIMITS[1]:
            raise InputError(
                "Months covered: give a number from {} to {:,}.".format(*MONTHS_LIMITS)
            )
        preset = presets().business(business)
        mix = preset.mix.for_file(online_share).changed(changes)
        is_told = online_share is not None or "online" in changes or business != DEFAULT_BUSINESS
        is_assumed = not is_told and bool((takings.sales.channel == UNKNOWN).all())
        return cls(takings, months, preset.category, mix, is_assumed)

    @property
    def currency(self) -> str:
        return self.takings.currency

    @property
    def usual_channel(self) -> Channel:
        return Channel(np.argmax(self._sales_by_channel))

    @property
    def sells_in_person(self) -> bool:
        return self._sales_by_channel[CARD_PRESENT].sum() > 1e-6

    @property
    def _sales_by_channel(self) -> Array:
        sales = self.takings.sales
        known = sales.channel != UNKNOWN
        counts = np.bincount(sales.channel[known], sales.count[known], len(Channel))
        return counts + sales.count[~known].sum() * self.mix.channel_shares()

    @property
    def volume_minor(self) -> float:
        """Card sales in a month."""
        return self.takings.sales.value_minor / self.months

    @property
    def ticket_minor(self) -> float:
        return self.takings.sales.value_minor / self.takings.sales.count.sum()


def _amount(what: str, value: object, currency: str) -> int | None:
    if value is None:
        return None
    text = A_MONTH.sub("", str(value)).strip()
    if isinstance(value, str) and re.search(r"(?<![\d.,])[1-9]\d{0,2}(\.\d{3})+(?![\d,])", text):
        raise InputError(
            f'{what}: "{value}" could be thousands or a fraction. Leave the point out.'
        )
    scale = {"k": 1_000, "m": 1_000_000}.get(text[-1:].lower(), 1)
    try:
        amount_minor = parse_amount(text[:-1] if scale > 1 else text, currency) * scale
    except ValueError as error:
        raise InputError(f"{what}: {error}") from None
    if not 0 < amount_minor <= 10**12:
        raise InputError(f'{what}: "{value}" must be above zero, and ten billion at most.')
    return amount_minor
