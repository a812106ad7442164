"""What a model knows of an attempt. `profiles.py` computes it; this file names it.

No feature is negative or missing. "Past day" and the like are sums that fade with that time
constant, and they leave out the attempt itself.
"""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ...core.units import DAY, HOUR, MINUTE
from ...core.vocabulary import Category, Channel

NEVER = 365 * DAY  # the time since something that has not happened
TINY_AMOUNT = 2.0
REASONS = 4  # kept for each score

ATTEMPT = np.dtype(
    [
        ("payment_id", "i8"),
        ("time", "f8"),
        ("device", "i8"),  # -1 for none
        ("card", "i4"),
        ("merchant", "i4"),
        ("amount", "f4"),  # major units: a model's input, never a balance
        ("distance_km", "f4"),  # NaN where unknown
        ("channel", "i1"),  # -1 where unknown
        ("category", "i1"),  # -1 where unknown
        ("is_declined", "?"),  # like the next field, known only afterwards
        ("is_reported", "?"),
    ],
    align=True,
)


class FeatureUnit(Enum):
    MONEY = auto()
    COUNT = auto()
    TIMES = auto()
    SHARE = auto()
    SECONDS = auto()
    KM = auto()
    HOUR = auto()
    YES_NO = auto()

    def spell(self, value: float) -> str:
        match self:
            case FeatureUnit.MONEY:
                return f"${value:,.2f}"
            case FeatureUnit.TIMES:
                return f"{value:,.2f}×"
            case FeatureUnit.SHARE:
                return f"{value:.1%}"
            case FeatureUnit.SECONDS:
                return _spell_seconds(value)
            case FeatureUnit.KM:
                return f"{value:,.0f} km"
            case FeatureUnit.HOUR:
                return f"{int(value):02}:{int(value % 1 * 60):02}"
            case FeatureUnit.YES_NO:
                return "yes" if value else "no"
        return f"{value:,.2f}".rstrip("0").rstrip(".")


def _spell_seconds(seconds: float) -> str:
    if seconds >= NEVER:
        return "never"
    for size, unit in (DAY, "days"), (HOUR, "hours"), (MINUTE, "minutes"):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"


class Feature(NamedTuple):
    name: str
    unit: FeatureUnit
    label: str


MONEY, COUNT, TIMES, SHARE, SECONDS, KM, HOUR_OF_DAY, YES_NO = FeatureUnit
PROFILED = [
    Feature("amount", MONEY, "Amount"),
    Feature("hour", HOUR_OF_DAY, "Time of day"),
    Feature("weekend", YES_NO, "Weekend"),
    Feature("distance_km", KM, "Distance from home"),
    Feature("card_attempts_hour", COUNT, "Card's attempts, past hour"),
    Feature("card_attempts_day", COUNT, "Card's attempts, past day"),
    Feature("card_attempts_week", COUNT, "Card's attempts, past week"),
    Feature("card_attempts_month", COUNT, "Card's attempts, past month"),
    Feature("card_since_attempt", SECONDS, "Time since the card's last attempt"),
    Feature("card_usual_amount", MONEY, "Card's usual amount"),
    Feature("card_amount_ratio", TIMES, "Amount against the card's usual"),
    Feature("card_recent_ratio", TIMES, "Card's last few amounts against its usual"),
    Feature("card_spend_day", MONEY, "Card's spending, past day"),
    Feature("card_spikes_week", COUNT, "Card's unusually large amounts, past week"),
    Feature("card_peak_week", TIMES, "Card's largest amount against its usual, past week"),
    Feature("card_since_spike", SECONDS, "Time since the card's last unusually large amount"),
    Feature("card_since_tiny", SECONDS, "Time since the card's last tiny amount"),
    Feature("card_channel_share", SHARE, "Card's use of this channel"),
    Feature("card_category_share", SHARE, "Card's use of this category"),
    Feature("card_new_merchant", YES_NO, "Merchant is new to the card"),
    Feature("card_new_merchants_day", COUNT, "Card's new merchants, past day"),
    Feature("card_new_device", YES_NO, "Device is new to the card"),
    Feature("card_since_new_device", SECONDS, "Time since the card last met a new device"),
    Feature("card_jump_km", KM, "Change in distance since the card was last at a till"),
    Feature("card_since_till", SECONDS, "Time since the card was last at a till"),
    Feature("card_frauds_month", COUNT, "Card's reported frauds, past month"),
    Feature("merchant_attempts_week", COUNT, "Merchant's attempts, past week"),
    Feature("merchant_burst", TIMES, "Merchant's past hour against its usual"),
    Feature("merchant_amount_ratio", TIMES, "Amount against the merchant's usual"),
    Feature("merchant_tiny_hour", COUNT, "Merchant's tiny amounts, past hour"),
    Feature("merchant_channel_share", SHARE, "Merchant's use of this channel"),
    Feature("merchant_fraud_share_week", SHARE, "Merchant's share of fraud, past week"),
    Feature("merchant_fraud_share_month", SHARE, "Merchant's share of fraud, past month"),
    Feature("merchant_fraud_run", COUNT, "Merchant's reported frauds in a row"),
    Feature("merchant_fraud_run_age", SECONDS, "Time since the merchant's frauds in a row began"),
    Feature("merchant_since_fraud", SECONDS, "Time since the merchant's last reported fraud"),
    Feature("merchant_since_genuine", SECONDS, "Time since the merchant's last trusted payment"),
    Feature("device_age", SECONDS, "Age of the device"),
    Feature("device_cards_day", COUNT, "Cards new to the device, past day"),
    Feature("device_cards", COUNT, "Cards seen on the device"),
    Feature("device_frauds", COUNT, "Device's reported frauds"),
]
FEATURES = [
    *PROFILED,
    *(Feature(f"channel_{c.name.lower()}", YES_NO, f"Channel is {c.slug}") for c in Channel),
    *(
        Feature(f"category_{c.name.lower()}", YES_NO, f"Category is {c.label.lower()}")
        for c in Category
    ),
]
POSITIONS = {feature.name: position for position, feature in enumerate(FEATURES)}

# One row of the float32 feature matrix, seen as a record so that the routine can write by name.
ROW = np.dtype(
    [
        *((feature.name, "f4") for feature in PROFILED),
        ("channel", "f4", len(Channel)),
        ("category", "f4", len(Category)),
    ]
)
