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


_PROFILED = [
    ("amount", FeatureUnit.MONEY, "Amount"),
    ("hour", FeatureUnit.HOUR, "Time of day"),
    ("weekend", FeatureUnit.YES_NO, "Weekend"),
    ("distance_km", FeatureUnit.KM, "Distance from home"),
    ("card_attempts_hour", FeatureUnit.COUNT, "Card's attempts, past hour"),
    ("card_attempts_day", FeatureUnit.COUNT, "Card's attempts, past day"),
    ("card_attempts_week", FeatureUnit.COUNT, "Card's attempts, past week"),
    ("card_attempts_month", FeatureUnit.COUNT, "Card's attempts, past month"),
    ("card_since_attempt", FeatureUnit.SECONDS, "Time since the card's last attempt"),
    ("card_usual_amount", FeatureUnit.MONEY, "Card's usual amount"),
    ("card_amount_ratio", FeatureUnit.TIMES, "Amount against the card's usual"),
    ("card_recent_ratio", FeatureUnit.TIMES, "Card's last few amounts against its usual"),
    ("card_spend_day", FeatureUnit.MONEY, "Card's spending, past day"),
    ("card_spikes_week", FeatureUnit.COUNT, "Card's unusually large amounts, past week"),
    ("card_peak_week", FeatureUnit.TIMES, "Card's largest amount against its usual, past week"),
    ("card_since_spike", FeatureUnit.SECONDS, "Time since the card's last unusually large amount"),
    ("card_since_tiny", FeatureUnit.SECONDS, "Time since the card's last tiny amount"),
    ("card_channel_share", FeatureUnit.SHARE, "Card's use of this channel"),
    ("card_category_share", FeatureUnit.SHARE, "Card's use of this category"),
    ("card_new_merchant", FeatureUnit.YES_NO, "Merchant is new to the card"),
    ("card_new_merchants_day", FeatureUnit.COUNT, "Card's new merchants, past day"),
    ("card_new_device", FeatureUnit.YES_NO, "Device is new to the card"),
    ("card_since_new_device", FeatureUnit.SECONDS, "Time since the card last met a new device"),
    ("card_jump_km", FeatureUnit.KM, "Change in distance since the card was last at a till"),
    ("card_since_till", FeatureUnit.SECONDS, "Time since the card was last at a till"),
    ("card_frauds_month", FeatureUnit.COUNT, "Card's reported frauds, past month"),
    ("merchant_attempts_week", FeatureUnit.COUNT, "Merchant's attempts, past week"),
    ("merchant_burst", FeatureUnit.TIMES, "Merchant's past hour against its usual"),
    ("merchant_amount_ratio", FeatureUnit.TIMES, "Amount against the merchant's usual"),
    ("merchant_tiny_hour", FeatureUnit.COUNT, "Merchant's tiny amounts, past hour"),
    ("merchant_channel_share", FeatureUnit.SHARE, "Merchant's use of this channel"),
    ("merchant_fraud_share_week", FeatureUnit.SHARE, "Merchant's share of fraud, past week"),
    ("merchant_fraud_share_month", FeatureUnit.SHARE, "Merchant's share of fraud, past month"),
    ("merchant_fraud_run", FeatureUnit.COUNT, "Merchant's reported frauds in a row"),
    (
        "merchant_fraud_run_age",
        FeatureUnit.SECONDS,
        "Time since the merchant's frauds in a row began",
    ),
    ("merchant_since_fraud", FeatureUnit.SECONDS, "Time since the merchant's last reported fraud"),
    (
        "merchant_since_genuine",
        FeatureUnit.SECONDS,
        "Time since the merchant's last trusted payment",
    ),
    ("device_age", FeatureUnit.SECONDS, "Age of the device"),
    ("device_cards_day", FeatureUnit.COUNT, "Cards new to the device, past day"),
    ("device_cards", FeatureUnit.COUNT, "Cards seen on the device"),
    ("device_frauds", FeatureUnit.COUNT, "Device's reported frauds"),
]
PROFILED = [Feature(*row) for row in _PROFILED]
FEATURES = [
    *PROFILED,
    *(
        Feature(f"channel_{c.name.lower()}", FeatureUnit.YES_NO, f"Channel is {c.slug}")
        for c in Channel
    ),
    *(
        Feature(f"category_{c.name.lower()}", FeatureUnit.YES_NO, f"Category is {c.label.lower()}")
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
