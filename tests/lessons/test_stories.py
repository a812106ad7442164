"""Stories of payments from a whole run in which much goes wrong, and finding them."""

import re
from itertools import pairwise

import pandas as pd
import pyarrow.parquet as pq
import pytest

from fourparty.actors.messages.responses import Response
from fourparty.core import formats
from fourparty.core.errors import InputError
from fourparty.sim import lessons, run
from fourparty.sim.lessons.outcomes import outcome
from fourparty.sim.lessons.search import PAGE_ROWS, Search, search_payments

TROUBLE = {
    "duration": "3d",
    "population.cardholders": 280,
    "fraud.model": "rules",
    "fraud.rate": "8%",
    "pos.duplicates": "10%",
    "gateway.failover_after": 2,
    "disputes.rate": "10%",
    "disputes.contested": "60%",
    **{f"lifecycle.{key}": "8%" for key in ("voids", "never_captured", "refunds")},
    "incidents": [
        {"actor": "issuer", "start": "9h", "duration": "2h", "down": True},
        {"actor": "issuer", "start": "13h", "duration": "3h", "slow": 120},
        {"actor": "processor", "start": "17h", "duration": "2h", "down": True},
        {"actor": "gateway", "start": "60h", "duration": "1h", "slow": 700},
        *(
            {"actor": actor, "start": "33h", "duration": "8h", "loss": "15%"}
            for actor in ("pos", "gateway", "processor", "network", "issuer")
        ),
    ],
}


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    saved = run("baseline", tmp_path_factory.mktemp("stories") / "run", overrides=TROUBLE)
    # In many row groups, as a long run's payments are.
    pq.write_table(saved.arrow("payments"), saved.path("payments"), row_group_size=150)
    return saved


@pytest.fixture(scope="module")
def stories(troubled):
    """One payment for each combination of outcomes, and for each kind of event."""
    outcomes = ["response_code", "fate", "dispute", "stand_in", "after_sign_up", "retried"]
    events = troubled.table("events").drop_duplicates(["role", "message", "happening"])
    ids = {*troubled.payments.drop_duplicates(outcomes).payment_id, *events.payment_id}
    return {int(id): lessons.tell(troubled, int(id)) for id in ids}


def opened(story, id):
    return next(attempt.payment for attempt in story.attempts if attempt.payment.payment_id == id)


def test_a_story_is_headed_and_detailed_by_the_attempt_that_was_opened(troubled, stories):
    for id, story in stories.items():
        row, (timing, score, fees, *_) = troubled.payments.loc[id], story.details
        brand = row.card.split("-")[0].title()
        assert story.description.startswith(f"${row.amount_minor / 100:,.2f} on {brand}"), id
        assert Response.from_code(row.response_code).label in story.description, id
        assert timing.rows[-1][-1] == formats.milliseconds(row.latency_ms), id
        assert score.note.startswith("Not scored") == pd.isna(row.fraud_score), id
        assert ("number was blocked" in score.note) <= (row.response_code in ("43", "68")), id
        assert bool(fees.rows) == (row.cleared_minor > 0), id
        assert story.steps[-1].text.startswith(f"Payment {id} charged nothing") == row.retried, id


def test_whoever_is_said_to_bear_a_dispute_lost_its_amount(troubled):
    disputed = troubled.payments.query("dispute != 'none'")
    movements = troubled.table("movements").groupby("payment_id")[["card_minor", "amount_minor"]]
    totals, bearers = movements.sum(), set()
    for row in disputed.drop_duplicates(["dispute", "fraud_type"]).itertuples():
        charged, received = totals.loc[row.payment_id]
        bearer = "merchant" if not received else "cardholder" if charged else "issuer"
        story = lessons.tell(troubled, row.payment_id)
        assert f"The {bearer} bore the dispute" in story.steps[-1].text
        assert outcome(row._asdict()) == f"Dispute borne by {bearer}"
        bearers.add(bearer)
    assert bearers == {"merchant", "cardholder", "issuer"}


def test_a_step_states_the_whole_change_in_the_merchants_balance(stories):
    for id, story in stories.items():
        account = f"merchant:{story.attempts[0].payment.merchant_id}"
        for before, step in pairwise(story.steps):
            change = step.balances_minor.get(account, 0) - before.balances_minor.get(account, 0)
            if change and step.kind != "attempt-fees":
                amounts = re.findall(r"\$([\d,]+)\.(\d\d)", step.text)
                first, second, *_ = [int("".join(a).replace(",", "")) for a in amounts] + [0]
                assert abs(change) in (first + second, abs(first - second)), (id, step.text)


@pytest.mark.parametrize("typed", ["848", "No. 848", "#848", "Merchant 848", "merchant no 848"])
def test_an_id_is_read_as_the_pages_print_it(typed):
    assert Search.check({"card": typed}).card == 848


def test_every_story_balances_and_runs_forwards(stories):
    for id, story in stories.items():
        roles = {party.role for party in story.parties}
        assert all(one.time <= next.time + 1e-4 for one, next in pairwise(story.steps)), id
        assert story.steps[-1].held_minor == 0, id
        for step in story.steps:
            assert sum(step.balances_minor.values()) == 0, id
            assert step.held_minor >= 0, id
            assert {role for arrow in step.arrows for role in arrow} <= roles, id
            assert "–" not in step.text, (id, step.text)
        assert lessons.to_json(story)["steps"] and lessons.to_mermaid(story)
    assert len({step.kind for story in stories.values() for step in story.steps}) > 60


def test_a_story_has_all_attempts_and_agrees_with_the_tables(troubled, stories):
    payments, movements = troubled.payments, troubled.table("movements")
    for id, story in stories.items():
        attempts = payments[payments.purchase_id == payments.purchase_id[id]].payment_id
        assert [attempt.payment.payment_id for attempt in story.attempts] == list(attempts)
        moved = movements[movements.payment_id.isin(attempts)]
        [merchant] = [party for party in story.parties if party.role == "merchant"]
        assert story.total_minor(merchant) == (moved.amount_minor - moved.merchant_fee_minor).sum()


def test_the_fee_working_is_of_the_fee_that_was_charged(stories):
    sold = [story for id, story in stories.items() if opened(story, id).cleared_minor]
    assert len(sold) > 10
    for story in sold:
        fee = story.attempts[-1].payment.merchant_fee_minor / 100
        assert f"the merchant paid ${fee:,.2f}" in story.details[2].note


@pytest.mark.parametrize("id", [-1, 10**30])
def test_an_unknown_payment_is_refused(troubled, id):
    with pytest.raises(InputError, match="Its ids run from 0 to"):
        lessons.tell(troubled, id)


@pytest.mark.parametrize(
    ("search", "query"),
    [
        ({}, "payment_id >= 0"),
        ({"payment": "#0"}, "payment_id == 0"),
        ({"category": "Retail", "channel": "chip"}, "category == 'retail' and channel == 'chip'"),
        ({"response": "approved", "most": "$5"}, "response_code == '00' and amount_minor <= 500"),
        ({"day": "2 June 2026", "least": "20,00"}, "time.dt.day == 2 and amount_minor >= 2000"),
        ({"show": "missed"}, "is_fraud and fate == 'cleared'"),
        ({"show": "flagged"}, "decision in ['challenge', 'decline']"),
        ({"show": "disputed"}, "dispute != 'none'"),
        ({"card": 10**12}, "payment_id < 0"),
    ],
)
def test_a_search_finds_what_pandas_finds(troubled, search, query):
    expected = list(troubled.payments.query(query).payment_id)
    found = search_payments(troubled, Search.check(search))
    assert found.total == len(expected)
    assert [row["payment_id"] for row in found.rows] == expected[:PAGE_ROWS]


@pytest.mark.parametrize(
    ("order", "column"), [("amount", "amount_minor"), ("score", "fraud_score"), ("time", "time")]
)
def test_pages_in_any_order_list_each_payment_once(troubled, order, column):
    expected = troubled.payments.sort_values(
        column, ascending=order == "time", kind="stable"
    ).payment_id
    last = search_payments(troubled, Search.check({"page": 10**9}))
    pages = (Search.check({"order": order, "page": page + 1}) for page in range(last.page))
    rows = [row for page in pages for row in search_payments(troubled, page).rows]
    assert list(pd.DataFrame(rows).payment_id) == list(expected)


def test_a_merchant_is_found_by_its_id_or_a_part_of_its_name(small_run):
    busiest = small_run.table("merchants").nlargest(1, "sales").iloc[0]
    for typed in (str(busiest.merchant_id), busiest["name"].upper()):
        found = search_payments(small_run, Search.check({"merchant": typed}))
        assert found.total == (small_run.payments.merchant_id == busiest.merchant_id).sum()
        assert found.rows[0]["merchant"] == busiest["name"]
