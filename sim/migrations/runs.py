"""Format 1's run folders. What they lack or got wrong is worked out again from their tables."""

import json
from contextlib import suppress
from decimal import Decimal

import numpy as np

from ...actors.messages.card_numbers import RANGE_DIGITS
from ...actors.messages.responses import Response
from ...actors.settings import PROCESSORS
from ...core.columns import Array, Rows, total_by
from ...core.errors import InputError
from ...core.orders import HOME, NO_ORDER
from ...core.trades import USUAL_MCC
from ...core.units import MONTH, WEEK
from ...core.vocabulary import BRAND_OF, Authentication
from ...fraud.models.untrained import untrained
from ..scenario.files import describe
from ..store.reader import AddedColumn, RunFolder
from ..store.totals.fees import FundingTally, share_totals
from ..store.totals.fraud_losses import LossTally, cleared_fraud
from ..store.totals.load import hop_medians_ms
from ..store.totals.monitoring import dispute_standings
from ..store.totals.traffic import no_longer_than


def upgrade_run(run: RunFolder) -> None:
    if run.summary["format_version"] == 1:
        run.added_columns = _ADDED_COLUMNS
        run.summary |= {"library_versions": {}, "changes": [], "log": None}
        _traffic(run)
        _money(run)
        _training(run)


def _traffic(run: RunFolder) -> None:
    """It timed only the attempts that came back, counted voids among the failures, and kept a
    scenario's description whatever had been changed."""
    summary = run.summary
    summary["hops_ms"] |= hop_medians_ms(summary["actors"])
    # A damaged file is reported by whatever needs it, and does not keep the run from opening.
    with suppress(InputError):
        summary["voids"] = len(run.read("payments", "fate", filters=[("fate", "==", "voided")]))
        summary["failures"]["reversals"] -= summary["voids"]
    with suppress(InputError):
        scenario = run.scenario
        summary["latency"] |= no_longer_than(1000 * scenario.pos.timeout, summary["latency"])
        if scenario.issuer.hold_validity == WEEK:  # then the default, and so no change
            issuer = scenario.issuer.model_copy(update={"hold_validity": None})
            scenario = scenario.model_copy(update={"issuer": issuer})
        summary["description"] = describe(scenario)
    for row in summary["responses"]:
        row["name"] = Response.from_code(row["code"]).label


def _money(run: RunFolder) -> None:
    """It counted Amex's direct fees as providers' margin, took interchange and rewards before
    refunds, left failed false claims out of fraud losses, and monitored disputes on every card."""
    summary, losses, by_funding = run.summary, LossTally(), FundingTally()
    losses.add(cleared_fraud(run))
    product = run.read("cards", "card").card
    money = "amount_minor", "interchange_micro", "rewards_micro"
    for moved in run.pieces("movements", "card_id", "kind", *money):
        by_funding.add(product[moved.card_id], moved)
    for table, figures in [
        (summary["fees"], share_totals(summary["parties"]) | {"by_funding": by_funding.summary()}),
        (summary["disputes"], dispute_standings(run).summary()),
        (summary["fraud"]["losses"], losses.summary(Decimal(summary["money"]["cleared"]))),
    ]:
        table.update(json.loads(json.dumps(figures, default=str)))  # money is stored as text


def _training(run: RunFolder) -> None:
    """It did not say when the model had learned nothing."""
    models = run.models
    live = [model for model in models["models"] if model["name"] == models["live"]]
    # Only the last training's model is described. An earlier one is judged by what it was given.
    has_learned = any(model["importances"] for model in live)
    for training in models["trainings"]:
        was_taught = training["frauds"] >= 2 or models["live"] == "isolation-forest"
        training["learned"] = has_learned and was_taught and training["others"] >= 10
    run.summary["fraud"]["untrained"] = untrained(models)


def _authentication(_: RunFolder, rows: Rows) -> Array:
    """Only the network challenged anyone, and it did not score them again."""
    stepped_up = np.isnan(rows.fraud_score) & ~np.isnan(rows.at_network_ms) & (rows.attempt > 1)
    result = np.where(stepped_up, Authentication.STEPPED_UP, Authentication.FRICTIONLESS)
    return result * rows.authenticated


def _processor(_: RunFolder, rows: Rows) -> tuple[Array, tuple[str, ...]]:
    by_gateway = np.isin(rows.response_code, [Response.INVALID_NUMBER, Response.CARD_VERIFIED])
    unsent = np.isnan(rows.at_gateway_ms) | by_gateway & np.isnan(rows.at_processor_ms)
    return np.where(unsent, -1, rows.via_backup), PROCESSORS


def _looked_up(table: str, column: str, key: str) -> AddedColumn:
    def make(run: RunFolder, rows: Rows) -> tuple[Array, Array]:
        names, positions = np.unique(getattr(run.read(table, column), column), return_inverse=True)
        return positions[getattr(rows, key)], names

    return AddedColumn([key], make)


def _unrecorded(key: str, value: float) -> AddedColumn:
    return AddedColumn([key], lambda _, rows: np.full(len(rows), value))


def _card_bin(run: RunFolder, rows: Rows) -> tuple[Array, Array]:
    first_digits = run.read("cards", "number").number.astype(f"U{RANGE_DIGITS}")
    ranges, place = np.unique(first_digits, return_inverse=True)
    return place[rows.card_id], ranges


def _reported(run: RunFolder, rows: Rows) -> Array:
    episodes, reported = run.read("episodes"), np.full(len(rows), np.nan)
    times = dict(zip(episodes.episode.tolist(), episodes.reported.tolist(), strict=True))
    frauds = np.flatnonzero(rows.episode >= 0)
    reported[frauds] = [times.get(episode, np.nan) for episode in rows.episode[frauds].tolist()]
    return np.maximum(reported, rows.time)


def _monthly_spend(run: RunFolder, rows: Rows) -> Array:
    """What was really spent stands in for what was expected."""
    spent_minor, cards = 0, run.summary["cards"]
    for piece in run.pieces("payments", "card_id", "cleared_minor"):
        spent_minor += total_by(piece.card_id, piece.cleared_minor, cards)
    return np.rint(np.take(spent_minor, rows.card_id) * MONTH / run.scenario.duration)


_ADDED_COLUMNS = {
    "payments": {
        "authentication": AddedColumn(
            ["authenticated", "attempt", "fraud_score", "at_network_ms"], _authentication
        ),
        "processor": AddedColumn(
            ["response_code", "at_gateway_ms", "at_processor_ms", "via_backup"], _processor
        ),
        "network": AddedColumn(["card"], lambda _, rows: BRAND_OF[rows.card]),
        "plan": _looked_up("merchants", "plan", "merchant_id"),
        "programme": _looked_up("cards", "programme", "card_id"),
        "card_bin": AddedColumn(["card_id"], _card_bin),
        "card_country": _unrecorded("card_id", HOME),
        **{name: _unrecorded("card_id", none) for name, none in NO_ORDER._asdict().items()},
        "source_row": _unrecorded("card_id", -1),
        "reported": AddedColumn(["episode", "time"], _reported),
    },
    "cards": {
        "country": _unrecorded("card_id", HOME),
        "changes": _unrecorded("card_id", -1),
        "monthly_spend_minor": AddedColumn(["card_id"], _monthly_spend),
        "seen_share": _unrecorded("card_id", 1.0),
    },
    "merchants": {
        "name": AddedColumn(["merchant_id"], lambda _, r: [f"Merchant {n}" for n in r.merchant_id]),
        "mcc": AddedColumn(["category"], lambda _, rows: np.take(USUAL_MCC, rows.category)),
    },
}
