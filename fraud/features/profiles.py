"""The one streaming feature routine, which serves warm-up, live scoring and outside files.

Every card, merchant and device has a profile of fixed size. An attempt is read against the
profiles and then added to them. A verdict, fraud or trusted, is added when it becomes known.
"""

from collections.abc import Callable
from math import exp, isnan

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, HOUR, MONTH, WEEK
from ...core.vocabulary import Category, Channel
from ..compiling import Record, Records, bind, compiled
from .catalogue import FEATURES, NEVER, ROW, TINY_AMOUNT

MEMORY = 100  # a usual amount or share follows about this many of the latest attempts
SPIKE = 2.5  # times the card's usual amount
LAST_TILL_CHANNEL = int(Channel.SWIPE)
DEVICE_WAYS = 4  # the slots that a device may take in the table; the stalest gives way


def _profile(moments: str, numbers: str, *others: tuple) -> np.dtype:
    fields = [(name, "f8") for name in moments.split()] + [(name, "f4") for name in numbers.split()]
    return np.dtype([*fields, *others], align=True)


CARD = _profile(
    "seen spike_at tiny_at new_device_at till_at fraud_at",
    "attempts attempts_hour attempts_day attempts_week attempts_month mean_amount recent_amount "
    "trusted trusted_amount spend_day spikes_week peak_week new_merchants_day till_km "
    "frauds_month",
    ("channels", "f4", len(Channel)),
    ("categories", "f4", len(Category)),
    ("merchants", "u2", 48),  # fingerprints, the latest first
    ("devices", "u2", 6),
)
MERCHANT = _profile(
    "seen verdict_at fraud_at trusted_at run_began",
    "attempts attempts_hour attempts_week mean_amount tiny_hour run "
    "verdicts_week verdicts_month frauds_week frauds_month",
    ("channels", "f4", len(Channel)),
)
DEVICE = _profile("seen first_seen", "cards cards_day frauds", ("fingerprint", "i8"))


class Profiles:
    def __init__(self, cards: int, merchants: int, devices: int) -> None:
        """Room is left for several times `devices`. Past that, the stalest are forgotten."""
        slots = DEVICE_WAYS * (devices + 1_024)
        self.tables = _blank(cards, CARD), _blank(merchants, MERCHANT), _blank(slots, DEVICE)

    def replay(self, attempts: Array, verdicts: Array, known_times: Array) -> Array:
        """The features of `attempts`, each seeing only the verdicts known by its time.

        `verdicts` are earlier attempts in order of `known_times`. All are taken in by the end.
        """
        features = np.zeros((len(attempts), len(FEATURES)), np.float32)
        _replay(*self.tables, attempts, _as_rows(features), verdicts, known_times)
        return features

    def observer(self, attempts: Array, features: Array) -> Callable[..., None]:
        """A function that takes in one live attempt, and writes it at a row of these blank arrays.

        Its arguments are those of `_observe_one`, from `position` on.
        """
        numbers = int, int, float, int, int, float, int, int, int, float
        return bind(_observe_one, *self.tables, attempts, _as_rows(features), then=numbers)


def _as_rows(features: Array) -> Array:
    return features.view(ROW)[:, 0]


def _blank(size: int, profile: np.dtype) -> Array:
    blank = np.zeros((), profile)
    for name in profile.names or ():
        if profile[name] == np.float64:
            blank[name] = -np.inf  # a moment that has not happened
    return np.tile(blank.reshape(1).view(np.uint8), size).view(profile)


@compiled
def _replay(
    cards: Records,
    merchants: Records,
    devices: Records,
    attempts: Records,
    rows: Records,
    verdicts: Records,
    known_times: Array,
) -> None:
    taken = 0
    for position in range(len(attempts) + 1):
        now = attempts[position].time if position < len(attempts) else np.inf
        while taken < len(verdicts) and known_times[taken] <= now:
            _learn(cards, merchants, devices, verdicts[taken], known_times[taken])
            taken += 1
        if position < len(attempts):
            _observe(cards, merchants, devices, attempts[position], rows[position])


@compiled
def _observe_one(
    cards: Records,
    merchants: Records,
    devices: Records,
    attempts: Records,
    rows: Records,
    position: int,
    payment_id: int,
    time: float,
    card: int,
    merchant: int,
    amount: float,
    channel: int,
    category: int,
    device: int,
    distance_km: float,
) -> None:
    attempt = attempts[position]
    attempt.payment_id, attempt.time, attempt.amount = payment_id, time, amount
    attempt.card, attempt.merchant, attempt.device = card, merchant, device
    attempt.channel, attempt.category, attempt.distance_km = channel, category, distance_km
    _observe(cards, merchants, devices, attempt, rows[position])


@compiled
def _observe(
    cards: Records, merchants: Records, devices: Records, attempt: Record, row: Record
) -> None:
    card = cards[attempt.card]
    row.amount = attempt.amount
    row.hour = attempt.time % DAY / HOUR
    row.weekend = (attempt.time // DAY + 3) % 7 >= 5  # 1970 began on a Thursday
    if attempt.category >= 0:
        row.category[attempt.category] = 1
        row.card_category_share = _habit(card.categories, attempt.category, card.attempts)
    if attempt.channel >= 0:
        row.channel[attempt.channel] = 1
        row.card_channel_share = _habit(card.channels, attempt.channel, card.attempts)
    _observe_places(card, attempt, row)
    _observe_spending(card, attempt, row)
    _observe_merchant(merchants[attempt.merchant], attempt, row)
    if attempt.device >= 0:
        _observe_device(devices[_slot(devices, attempt.device)], card, attempt, row)


@compiled
def _observe_places(card: Record, attempt: Record, row: Record) -> None:
    row.card_new_merchant = _is_new(card.merchants, attempt.merchant)
    row.card_since_new_device = _since(card.new_device_at, attempt.time)
    row.card_since_till = _since(card.till_at, attempt.time)
    if not isnan(attempt.distance_km):
        row.distance_km = attempt.distance_km
        row.card_jump_km = abs(attempt.distance_km - card.till_km)
        if attempt.channel <= LAST_TILL_CHANNEL:
            card.till_at, card.till_km = attempt.time, attempt.distance_km


@compiled
def _observe_spending(card: Record, attempt: Record, row: Record) -> None:
    now, amount = attempt.time, attempt.amount
    gap = row.card_since_attempt = _since(card.seen, now)
    day, week = _fade(gap, DAY), _fade(gap, WEEK)
    row.card_attempts_hour = card.attempts_hour * _fade(gap, HOUR)
    row.card_attempts_day = card.attempts_day * day
    row.card_attempts_week = card.attempts_week * week
    row.card_attempts_month = card.attempts_month * _fade(gap, MONTH)
    row.card_new_merchants_day = card.new_merchants_day * day
    row.card_spend_day = card.spend_day * day
    row.card_spikes_week = card.spikes_week * week
    row.card_peak_week = card.peak_week * week
    row.card_since_spike = _since(card.spike_at, now)
    row.card_since_tiny = _since(card.tiny_at, now)
    row.card_frauds_month = card.frauds_month * _fade(now - card.fraud_at, MONTH)

    # Only trusted payments set what is usual, so that a thief cannot raise the bar by spending.
    card.attempts = min(card.attempts + 1, MEMORY)
    card.mean_amount += (amount - card.mean_amount) / card.attempts
    usual = (card.trusted * card.trusted_amount + card.mean_amount) / (card.trusted + 1)
    row.card_usual_amount = usual
    row.card_amount_ratio = _ratio(amount, usual)
    row.card_recent_ratio = _ratio(card.recent_amount, usual)

    is_spike = amount > SPIKE * usual
    card.seen = now
    card.attempts_hour = row.card_attempts_hour + 1
    card.attempts_day = row.card_attempts_day + 1
    card.attempts_week = row.card_attempts_week + 1
    card.attempts_month = row.card_attempts_month + 1
    card.new_merchants_day = row.card_new_merchants_day + row.card_new_merchant
    card.spend_day = row.card_spend_day + amount
    card.spikes_week = row.card_spikes_week + is_spike
    card.peak_week = max(row.card_peak_week, row.card_amount_ratio)
    card.recent_amount += (amount - card.recent_amount) / min(card.attempts, 5)
    if is_spike:
        card.spike_at = now
    if amount <= TINY_AMOUNT:
        card.tiny_at = now


@compiled
def _observe_merchant(merchant: Record, attempt: Record, row: Record) -> None:
    now = attempt.time
    gap = _since(merchant.seen, now)
    hour = _fade(gap, HOUR)
    row.merchant_attempts_week = merchant.attempts_week * _fade(gap, WEEK)
    usual_hour = row.merchant_attempts_week * HOUR / WEEK
    row.merchant_burst = merchant.attempts_hour * hour / (usual_hour + 1)
    row.merchant_tiny_hour = merchant.tiny_hour * hour
    row.merchant_fraud_share_week = _fraud_share(
        merchant.frauds_week, merchant.verdicts_week, _fade(now - merchant.verdict_at, WEEK)
    )
    row.merchant_fraud_share_month = _fraud_share(
        merchant.frauds_month, merchant.verdicts_month, _fade(now - merchant.verdict_at, MONTH)
    )
    row.merchant_fraud_run = merchant.run
    row.merchant_fraud_run_age = _since(merchant.run_began, now) if merchant.run else NEVER
    row.merchant_since_fraud = _since(merchant.fraud_at, now)
    row.merchant_since_genuine = _since(merchant.trusted_at, now)
    if attempt.channel >= 0:
        row.merchant_channel_share = _habit(merchant.channels, attempt.channel, merchant.attempts)

    merchant.seen = now
    merchant.attempts = min(merchant.attempts + 1, MEMORY)
    merchant.attempts_hour = merchant.attempts_hour * hour + 1
    merchant.attempts_week = row.merchant_attempts_week + 1
    merchant.tiny_hour = row.merchant_tiny_hour + (attempt.amount <= TINY_AMOUNT)
    merchant.mean_amount += (attempt.amount - merchant.mean_amount) / merchant.attempts
    row.merchant_amount_ratio = _ratio(attempt.amount, merchant.mean_amount)


@compiled
def _observe_device(device: Record, card: Record, attempt: Record, row: Record) -> None:
    now = attempt.time
    if device.fingerprint != attempt.device or device.seen == -np.inf:
        device.fingerprint, device.first_seen = attempt.device, now
        device.cards = device.cards_day = device.frauds = 0
    row.card_new_device = _is_new(card.devices, attempt.device)
    row.device_age = min(now - device.first_seen, MONTH)  # older is no safer
    row.device_cards = device.cards
    row.device_cards_day = device.cards_day * _fade(now - device.seen, DAY)
    row.device_frauds = device.frauds

    device.seen = now
    device.cards += row.card_new_device
    device.cards_day = row.device_cards_day + row.card_new_device
    if row.card_new_device:
        card.new_device_at = now


@compiled
def _learn(
    cards: Records, merchants: Records, devices: Records, verdict: Record, now: float
) -> None:
    card, merchant = cards[verdict.card], merchants[verdict.merchant]
    week, month = _fade(now - merchant.verdict_at, WEEK), _fade(now - merchant.verdict_at, MONTH)
    merchant.verdict_at = now
    merchant.verdicts_week = merchant.verdicts_week * week + 1
    merchant.verdicts_month = merchant.verdicts_month * month + 1
    merchant.frauds_week = merchant.frauds_week * week + verdict.is_reported
    merchant.frauds_month = merchant.frauds_month * month + verdict.is_reported
    if not verdict.is_reported:
        card.trusted = min(card.trusted + 1, MEMORY)
        card.trusted_amount += (verdict.amount - card.trusted_amount) / card.trusted
        merchant.trusted_at = verdict.time
        if verdict.time >= merchant.fraud_at:
            merchant.run = 0
        return

    card.frauds_month = card.frauds_month * _fade(now - card.fraud_at, MONTH) + 1
    card.fraud_at = now
    merchant.fraud_at = max(merchant.fraud_at, verdict.time)
    if verdict.time >= merchant.trusted_at:
        if not merchant.run:
            merchant.run_began = verdict.time
        # A fraud that the card's own spree explains says little against the merchant.
        is_spike = card.trusted and verdict.amount > SPIKE * card.trusted_amount
        merchant.run += 0.25 if is_spike else 1
    if verdict.device >= 0:
        device = devices[_slot(devices, verdict.device)]
        device.frauds += device.fingerprint == verdict.device


@compiled
def _since(then: float, now: float) -> float:
    return min(max(now - then, 0.0), NEVER)


@compiled
def _fade(elapsed: float, time_constant: float) -> float:
    """The weight left to the past. It ends at zero, where denormal numbers would be slow."""
    return exp(-max(elapsed, 0.0) / time_constant) if elapsed < 12 * time_constant else 0.0


@compiled
def _ratio(amount: float, usual: float) -> float:
    return amount / usual if usual > 0 else 1.0


@compiled
def _fraud_share(frauds: float, verdicts: float, fade: float) -> float:
    return frauds * fade / (verdicts * fade + 1)


@compiled
def _habit(shares: Array, choice: int, attempts: float) -> float:
    """How often this choice was made before. The shares then take it in."""
    before, step = shares[choice], 1 / (attempts + 1)
    for other in range(len(shares)):
        shares[other] *= 1 - step
    shares[choice] += step
    return before


@compiled
def _is_new(recent: Array, key: int) -> bool:
    """Whether `key` is missing from a short list of fingerprints. It then moves to the front."""
    fingerprint = carried = key % 65_521 + 1  # never 0, which marks an empty place
    for place in range(len(recent)):
        recent[place], carried = carried, recent[place]
        if carried == fingerprint or carried == 0:
            break
    return carried != fingerprint


@compiled
def _slot(devices: Records, fingerprint: int) -> int:
    first = stalest = fingerprint % (len(devices) // DEVICE_WAYS) * DEVICE_WAYS
    for slot in range(first, first + DEVICE_WAYS):
        if devices[slot].fingerprint == fingerprint:
            return slot
        if devices[slot].seen < devices[stalest].seen:
            stalest = slot
    return stalest
