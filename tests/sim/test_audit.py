"""Each check is proved by corrupting a run in the way that it is meant to catch."""

import shutil

import pandas as pd
import pytest

from fourparty.core.errors import InputError
from fourparty.sim import Run, audit
from fourparty.sim.auditing import CHECKS


def first(rows):
    return rows.idxmax()


def charge(ledger):
    """The two lines of the first sale that was charged to a card."""
    return ledger.entry_id == ledger.entry_id[first(ledger.reason == "sale")]


def lose_an_attempt(payments):
    return payments.drop(index=5)


def repeat_an_attempt(payments):
    return pd.concat([payments, payments.tail(1)])


def contradict_a_code(payments):
    payments.loc[first(payments.approved), "response_code"] = "51"


def drop_a_code(payments):
    payments.loc[first(~payments.approved), "response_code"] = None


def clear_a_decline(payments):
    payments.loc[first(~payments.approved), "cleared_minor"] = 1


def clear_above_a_shop_authorization(payments):
    payments.loc[
        first((payments.category == "retail") & (payments.cleared_minor > 0)), "amount_minor"
    ] -= 1


def clear_one_purchase_twice(payments):
    one, two = payments.index[payments.cleared_minor > 0][:2]
    payments.loc[two, "purchase_id"] = payments.purchase_id[one]


def unbalance_an_entry(ledger):
    ledger.loc[100, "amount_minor"] += 1


def unbalance_the_last_entry(ledger):
    return ledger.head(-1)


def shift_a_cent_between_entries(ledger):
    ledger.loc[[0, len(ledger) - 1], "amount_minor"] += [1, -1]


def skip_a_settlement(ledger):
    settled = (ledger.step == "settlement") & (ledger.reason == "sale")
    return ledger[ledger.entry_id != ledger.entry_id[first(settled)]]


def charge_twice(ledger):
    return pd.concat([ledger, ledger[charge(ledger)].assign(entry_id=10**9)])


def charge_more_than_cleared(ledger):
    ledger.loc[charge(ledger), "amount_minor"] *= 2


def refund_too_much(ledger):
    refund = ledger.entry_id == ledger.entry_id[first(ledger.reason == "refund")]
    ledger.loc[refund, "amount_minor"] *= 20


def overpay_a_merchant(ledger):
    payout = ledger.entry_id == ledger.entry_id[first(ledger.reason == "payout")]
    ledger.loc[payout, "account"] = ["acquirer", ledger.account[payout].iloc[1]]


def withhold_a_payout(ledger):
    owed = ledger.groupby("account", observed=True).amount_minor.transform("sum")
    settled = (ledger.reason == "payout") & (ledger.amount_minor < 0) & (owed == 0)
    return ledger[ledger.entry_id != ledger.entry_id[first(settled)]]


def hide_a_fee(movements):
    movements.loc[first(movements.merchant_fee_minor > 0), "merchant_fee_minor"] = 0


def leave_a_hold_open(holds):
    holds.loc[0, "closed"] = pd.NaT


def lose_a_hold(holds):
    return holds.drop(index=0)


def hold_twice(holds):
    return pd.concat([holds, holds.head(1)])


def overdraw(holds):
    holds.loc[first(holds.end == "posted"), "left_minor"] = -1


def keep_funds_held(cards):
    cards.loc[3, "closing_minor"] -= 1


CORRUPTIONS = {
    "one-outcome": [lose_an_attempt, repeat_an_attempt, contradict_a_code, drop_a_code],
    "entries-balance": [unbalance_an_entry, unbalance_the_last_entry, shift_a_cent_between_entries],
    "settlement-nets": [skip_a_settlement],
    "charged-once": [charge_twice, hold_twice, clear_one_purchase_twice],
    "charged-with-approval": [
        clear_a_decline,
        clear_above_a_shop_authorization,
        charge_more_than_cleared,
    ],
    "refunds-within-sale": [refund_too_much],
    "holds-closed": [leave_a_hold_open, lose_a_hold, keep_funds_held],
    "funds-respected": [overdraw],
    "payouts": [overpay_a_merchant, withhold_a_payout, hide_a_fee],
}


@pytest.fixture
def copy(small_run, tmp_path):
    return Run(shutil.copytree(small_run.folder, tmp_path / "copy"))


def test_every_check_has_a_corruption():
    assert CORRUPTIONS.keys() == CHECKS.keys()


def test_a_run_passes_even_when_its_tables_are_saved_again_in_small_pieces(copy):
    for table in ("payments", "ledger", "holds", "movements", "cards"):
        copy.table(table).to_parquet(copy.path(table), index=False, row_group_size=1001)
    assert audit(copy).problems == {}


@pytest.mark.parametrize(
    ("check", "corrupt"), [(check, each) for check, ways in CORRUPTIONS.items() for each in ways]
)
def test_a_corrupted_run_fails(copy, check, corrupt):
    table = corrupt.__code__.co_varnames[0]
    rows = copy.table(table)
    changed = corrupt(rows)
    (rows if changed is None else changed).to_parquet(copy.path(table), index=False)
    assert check in audit(copy).problems


@pytest.mark.parametrize("file", ["ledger.parquet", "summary.json"])
def test_a_damaged_file_is_named(copy, file):
    path = copy.folder / file
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match=rf"{file}: is damaged\. Make the run again"):
        audit(copy.folder)


def test_a_missing_column_is_named_as_damage(copy):
    copy.ledger.drop(columns="account").to_parquet(copy.path("ledger"))
    with pytest.raises(InputError, match=r"ledger\.parquet: is damaged"):
        audit(copy)
