"""What an issuer declines though the funds are there, and what a changed card does."""

import pytest

from fourparty.actors.settings import RiskSettings

HOUR, DAY = 3_600, 86_400
LIMITS = {"issuer.risk.enabled": True, "issuer.risk.threshold": 1_000}
EAGER = {"customers.retype": "100%", "customers.other_card": "100%", "duration": "5d"}


def codes(run):
    return list(run.payments.response_code)


def test_a_card_is_stopped_at_its_daily_count_until_midnight(play):
    settings = LIMITS | {"issuer.risk.daily_count": 2, "duration": "1d"}
    times = ["0", "1min", "2min", "13h"]  # the run starts at noon
    run = play(*({"at": at, "amount": 5_00} for at in times), settings=settings)
    assert codes(run) == ["00", "00", "65", "00"]


@pytest.mark.parametrize(("card", "second"), [("visa-debit-exempt", "61"), ("visa-rewards", "00")])
def test_only_debit_has_a_daily_amount_limit(play, card, second):
    settings = LIMITS | {"issuer.risk.daily_debit_limit": "$150"}
    run = play({}, {"at": "1min"}, {"at": "2min", "amount": 50_00}, settings=settings, card=card)
    assert codes(run) == ["00", second, "00"]


def test_want_of_funds_is_never_passed_off_as_risk(play):
    run = play({"amount": 2000_00}, {"at": "1min"}, settings=LIMITS | {"issuer.risk.threshold": 0})
    assert codes(run) == ["51", "05"]


def test_a_wrong_address_tips_the_score_and_trying_again_does_not_help(play):
    """Online is 21 points, $100 is 5, and a wrong address 10. Some threshold lies between."""
    told = []
    for threshold in range(26, 100, 9):
        settings = LIMITS | {"issuer.risk.threshold": threshold}
        right, wrong = (
            codes(play(order, order | {"at": "1min"}, settings=settings))
            for order in ({"channel": "online", "address": each} for each in ("pass", "fail"))
        )
        assert ["05", "00"] not in (right, wrong)
        told.append((right[0], wrong[0]))
        if wrong[0] == "00":
            break
    assert ("00", "05") in told and ("05", "00") not in told


def test_issuers_differ_within_their_variety_and_the_largest_is_as_set():
    usual = RiskSettings()
    own = [usual.of_issuer(rank) for rank in range(11)]
    assert own[0] == usual and len({each.threshold for each in own}) == 11
    assert all(14 <= each.daily_count <= 26 for each in own)
    assert RiskSettings(variety=0).of_issuer(3) == RiskSettings(variety=0)


def test_an_expired_card_in_hand_stays_expired_until_its_renewal_is_taken_into_use(play):
    purchases = [{}, {"at": "2h"}, {"at": "3h", "channel": "online"}, {"at": "3d"}]
    run = play(*purchases, settings=EAGER, expires_after=HOUR, changes=[("2d", "renewed")])
    assert list(zip(run.payments.card_id, codes(run), strict=True)) == [
        *((0, "00"), (0, "54"), (1, "00"), (0, "54"), (1, "00"), (0, "00"))
    ]
    assert list(run.table("cards").changes) == [1, 0]


@pytest.mark.parametrize(("kind", "code"), [("renewed", "54"), ("lost", "41"), ("closed", "46")])
def test_a_subscription_fails_until_its_stored_details_are_newer_than_the_change(play, kind, code):
    charges = [{"at": f"{day}d", "channel": "recurring", "stored_for": "3d"} for day in range(5)]
    run = play(*charges, settings=EAGER, expires_after=2 * HOUR, changes=[("1h", kind)])
    assert codes(run) == ["00", code, code, code, "00"]


def test_a_payer_who_retypes_a_saved_card_updates_it(play):
    orders = [{"at": at, "channel": "online", "stored_for": "30d"} for at in ("2h", "1d")]
    assert codes(play(*orders, settings=EAGER, changes=[("1h", "lost")])) == ["41", "00", "00"]


def test_a_genuine_sale_that_is_reported_is_labelled_and_disputed_as_fraud(play):
    run = play({"noticed": "2d"}, {"at": "1min", "channel": "online", "noticed": "3d"})
    assert not run.payments.is_fraud.any()
    assert list((run.payments.reported - run.payments.time).dt.days) == [2, 3]
    assert [ids for _, ids in run.labels] == [[0], [1]]
    assert list(run.payments.dispute) == ["written-off", "accepted"]
    assert run.summary["fraud"]["losses"]["total"] == "0.00"


def test_a_foreign_card_bears_the_cross_border_fees(play):
    home, abroad = (play({}, country=country).payments.iloc[0] for country in (0, 3))
    assert (abroad.card_country, home.card_country) == ("GB", "US")
    assert abroad.merchant_fee_minor - home.merchant_fee_minor == 1_50  # Square's extra 1.5%
    assert abroad.network_micro > home.network_micro + 500_000
    assert abroad.card_bin != home.card_bin
