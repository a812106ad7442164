"""Every figure here is worked by hand from the rate tables.

$100 by chip on Visa Signature at a shop: interchange 1.65% + 10c = $1.75, network fees
0.14% + 1.95c = $0.16, processor 2c, gateway 1c. Square charges 2.6% + 15c = $2.75 and pays its
acquirer 0.05% + 3c = 8c.
"""

import pytest


def balances(run):
    """Each account's net from the payments alone."""
    lines = run.ledger[run.ledger.step != "accrual"]
    totals = lines.groupby("account", observed=True).amount_minor.sum()
    return totals[totals != 0].to_dict()


def days(run):
    """The weekday and date of each step's first entry."""
    lines = run.ledger[run.ledger.step != "accrual"]
    return lines.groupby("step", observed=True).time.min().dt.strftime("%a %d").to_dict()


SQUARE_SALE = {
    "card:0": -100_00,
    "merchant:0:bank": 97_25,
    "issuer:1": 1_75,
    "network:visa": 16,
    "processor": 2,
    "gateway": 1,
    "acquirer": 6,
    "facilitator:square": 75,
}


def test_a_facilitator_charges_one_price_and_pays_everyone_out_of_it(play):
    run = play({})
    assert balances(run) == SQUARE_SALE
    assert run.summary["parties"]["facilitator:square"] == {
        "profit": "0.75",
        "lines": {
            "interchange": "-1.75",
            "network-fee": "-0.16",
            "merchant-fee": "2.75",
            "gateway-fee": "-0.01",
            "sponsor-fee": "-0.08",
        },
    }


def test_an_acquirer_passes_on_costs_and_keeps_its_markup(play):
    # Helcim at $400,000 a month adds 0.25% + 7c to costs of $1.91.
    assert balances(play({}, plan="helcim")) == {
        "card:0": -100_00,
        "merchant:0:bank": 97_77,
        "issuer:1": 1_75,
        "network:visa": 16,
        "processor": 2,
        "gateway": 1,
        "acquirer": 29,
    }


def test_amex_dealing_direct_keeps_the_whole_fee(play):
    run = play({}, card="amex", plan="helcim", volume=2_000_000_00)
    fee = run.payments.merchant_fee_minor[0]
    assert run.payments.interchange_micro[0] == 0
    assert balances(run) == {
        "card:0": -100_00,
        "merchant:0:bank": 100_00 - fee,
        "network:amex": fee - 3,
        "processor": 2,
        "gateway": 1,
    }


def test_interchange_is_rounded_once_at_settlement(play):
    # Each $20.30 sale bears 43.495c: rounding each would give $4.30, and the sum is $4.3495.
    run = play(*({"at": f"{n}s", "amount": 20_30} for n in range(10)))
    assert balances(run)["issuer:1"] == 4_35


@pytest.mark.parametrize(
    ("start", "payout_days", "cleared", "settled", "paid"),
    [
        ("2026-06-01 12:00", 1, "Mon 01", "Tue 02", "Tue 02"),
        ("2026-06-01 12:00", 2, "Mon 01", "Tue 02", "Wed 03"),
        ("2026-06-01 22:30", 1, "Tue 02", "Wed 03", "Wed 03"),  # after the cut-off
        ("2026-06-04 12:00", 2, "Thu 04", "Fri 05", "Mon 08"),
        ("2026-06-06 12:00", 1, "Sat 06", "Mon 08", "Mon 08"),
    ],
)
def test_money_moves_on_business_days(play, start, payout_days, cleared, settled, paid):
    run = play({}, settings={"start": start, "settlement.payout_days": payout_days})
    assert days(run) == {
        "clearing": cleared,
        "settlement": settled,
        "funding": settled,
        "payout": paid,
    }


@pytest.mark.parametrize(("category", "cleared_minor"), [("restaurant", 118_00), ("hotel", 85_00)])
def test_tips_and_hotel_bills_clear_for_another_amount(play, category, cleared_minor):
    run = play({}, category=category)
    assert list(run.table("holds").amount_minor) == [100_00]
    assert run.table("cards").closing_minor[0] == 1000_00 - cleared_minor


def test_fuel_clears_above_or_below_the_authorization(play):
    run = play(*({"at": f"{n}s", "amount": 40_00} for n in range(20)), category="fuel")
    cleared = run.payments.cleared_minor
    assert 30_00 <= cleared.min() < 40_00 < cleared.max() <= 50_00


@pytest.mark.parametrize(
    ("setting", "end", "closed"),
    [("voids", "reversed", "06-01 12:02"), ("never_captured", "expired", "06-06 12:00")],
)
def test_an_approval_that_never_clears_frees_its_hold(play, setting, end, closed):
    run = play({}, settings={f"lifecycle.{setting}": "100%"})
    hold = run.table("holds").iloc[0]
    assert (hold.end, f"{hold.closed:%m-%d %H:%M}") == (end, closed)
    assert "card:0" not in balances(run)


def test_late_capture_downgrades_interchange(play):
    run = play({}, settings={"lifecycle.captured_late": "100%"})
    assert run.payments.interchange_micro[0] == 3_250_000  # non-qualified: 3.15% + 10c


def test_a_refund_leaves_the_merchant_short_of_its_fee_and_claws_rewards_back(play):
    run = play({}, settings={"lifecycle.refunds": "100%"}, programme="cash-2")
    totals = balances(run)
    assert totals.get("merchant:0", 0) + totals.get("merchant:0:bank", 0) == -2_75
    assert {"card:0", "issuer:1:rewards"}.isdisjoint(totals)


def test_a_partial_refund_returns_less(play):
    settings = {"lifecycle.refunds": "100%", "lifecycle.partial_refunds": "100%"}
    run = play({}, settings=settings)
    assert 10_00 <= run.payments.refunded_minor[0] <= 90_00
    assert balances(run)["card:0"] == run.payments.refunded_minor[0] - 100_00


def test_cash_back_is_owed_by_the_issuer(play):
    totals = balances(play({}, programme="cash-2"))
    assert (totals["issuer:1:rewards"], totals["issuer:1"]) == (2_00, -25)


def test_a_merchants_debt_is_taken_from_its_next_sales(play):
    stolen = {"fraud": "stolen-details", "channel": "online", "noticed": "1h"}
    run = play(stolen, {"at": "14d", "amount": 200_00}, settings={"duration": "15d"})
    payouts = run.ledger[run.ledger.account == "merchant:0:bank"]
    # $100 less 3.3% + 30c; then $200 less $5.35, less the $100 charged back.
    assert list(payouts.amount_minor) == [96_40, 94_65]


def test_monthly_fees_are_prorated_to_the_sample_and_the_period(play):
    run = play({}, settings={"duration": "15d"}, plan="square-plus", sampled_share=0.1)
    assert run.summary["parties"]["merchants"]["lines"]["monthly-fee"] == "-2.45"  # $49 x 0.1 x 0.5


@pytest.mark.parametrize(("channel", "fees"), [("chip", "-4.00"), ("online", "-2.50")])
def test_only_a_merchant_who_sells_in_person_rents_a_terminal(play, channel, fees):
    shop = {"plan": "merchant-account", "sampled_share": 0.1}
    run = play({"channel": channel}, settings={"duration": "15d"}, **shop)
    assert run.summary["parties"]["merchants"]["lines"]["monthly-fee"] == fees  # $80 or $50 x 0.05


@pytest.mark.parametrize(
    ("purchase", "shop", "loser"),
    [
        ({"fraud": "stolen-details", "channel": "online"}, {}, "merchants"),
        ({"fraud": "stolen-details", "channel": "online"}, {"uses_3ds": True}, "issuers"),
        ({"fraud": "stolen-details", "channel": "online", "amount": 9_99}, {}, "issuers"),
        ({"fraud": "stolen-details", "channel": "online", "noticed": "118d"}, {}, "issuers"),
        ({"fraud": "skimming", "channel": "swipe"}, {}, "issuers"),
        ({"fraud": "skimming", "channel": "swipe"}, {"has_chip_reader": False}, "merchants"),
        ({"fraud": "lost-or-stolen", "channel": "swipe"}, {"has_chip_reader": False}, "issuers"),
    ],
)
def test_a_fraud_loss_falls_where_the_rules_say(play, purchase, shop, loser):
    run = play({"noticed": "2d"} | purchase, **shop)
    losses = run.summary["fraud"]["losses"]
    assert losses[loser] == losses["total"] == f"{purchase.get('amount', 100_00) / 100:.2f}"
    assert "card:0" not in balances(run)


def test_fraud_that_is_never_noticed_falls_on_the_cardholder(play):
    run = play({"fraud": "stolen-details", "channel": "online"})
    assert run.summary["fraud"]["losses"]["cardholders"] == "100.00"


def test_a_chargeback_costs_the_merchant_the_sale_and_a_fee(play):
    run = play({}, settings={"disputes.rate": "100%"}, plan="stripe")
    assert run.summary["parties"]["merchants"]["lines"] == {
        "sale": "100.00",
        "chargeback": "-100.00",
        "merchant-fee": "-2.75",  # 2.7% + 5c
        "dispute-fee": "-15.00",
    }


@pytest.mark.parametrize(
    ("fraud", "card", "issuer"), [("first-party", -100_00, 0), ("stolen-details", 0, -100_00)]
)
def test_a_won_dispute_is_paid_by_the_cardholder_unless_it_was_theft(play, fraud, card, issuer):
    settings = {f"disputes.{key}": "100%" for key in ("contested", "won", "won_on_fraud")}
    run = play({"fraud": fraud, "channel": "online", "noticed": "10d"}, settings=settings)
    totals = balances(run)
    assert totals["merchant:0:bank"] == 96_40
    assert (totals.get("card:0", 0), totals["issuer:1"]) == (card, issuer + 2_15)  # 2.05% + 10c
    dates = run.table("movements").cleared.dt.strftime("%m-%d")
    assert list(dates) == ["06-01", "06-14", "08-13"]  # 10 days, 3 to file, 60 to decide


@pytest.mark.parametrize(
    ("thefts", "sampled_share", "over"), [(10, 0.005, True), (10, 0.05, False), (1, 0.0001, False)]
)
def test_a_merchant_is_monitored_on_its_ratio_and_true_count(play, thefts, sampled_share, over):
    stolen = {"fraud": "stolen-details", "channel": "online", "noticed": "2d", "amount": 20_00}
    genuine = [{"at": f"{n}s", "amount": 1_00} for n in range(thefts, 100)]
    purchases = [stolen] * thefts + genuine
    run = play(*purchases, settings={"duration": "30d"}, sampled_share=sampled_share)
    merchant = run.table("merchants").iloc[0]
    # A report and its chargeback both count: 4,000 a month, 400, or too few in the sample to tell.
    assert (merchant.dispute_ratio, merchant.over_threshold) == (thefts / 50, over)
