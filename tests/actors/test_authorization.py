import pytest

from fourparty.actors.messages.card_numbers import check_digit, issue, mask, passes_luhn, renumber
from fourparty.actors.messages.responses import Response
from fourparty.core.errors import InputError


def codes(run):
    return list(run.payments.response_code)


@pytest.mark.parametrize(
    "number", ["4111111111111111", "5555555555554444", "378282246310005", "6011111111111117"]
)
def test_published_test_numbers_pass_luhn(number):
    assert passes_luhn(number)


def test_luhn_catches_a_wrong_digit():
    assert not passes_luhn("4111111111111112")
    assert check_digit("7992739871") == "3"


@pytest.mark.parametrize(("bin", "length"), [("400003", 16), ("378209", 15)])
def test_issued_and_reissued_numbers_are_valid_and_distinct(bin, length):
    cards = [issue(bin, card, 0.0) for card in (0, 1, 9_999_999)]
    numbers = [details.number for details in cards + [renumber(card) for card in cards]]
    assert len(set(numbers)) == 6
    assert all(len(number) == length and passes_luhn(number) for number in numbers)


def test_numbers_are_masked(play):
    assert mask("4111111111111111") == "411111******1111"
    assert list(play({}).table("cards").number.str[:12]) == ["400000******"] * 2


def test_a_payment_goes_out_and_back_hop_by_hop(play):
    payment = play({}).payments.iloc[0]
    hops = [name for name in payment.index if name.startswith(("at_", "back_at_"))]
    # Each step out is a service time and a 10 ms link; the way back is links alone.
    assert list(payment[hops]) == pytest.approx([110, 160, 190, 210, 320, 330, 340], abs=0.01)
    assert (payment.response_code, round(payment.latency_ms)) == ("00", 350)


@pytest.mark.parametrize(
    ("flaw", "code", "latency_ms"),
    [
        ("mistyped-number", "14", 160),  # the gateway answers
        ("unknown-number", "14", 350),
        ("expired", "54", 350),
        ("wrong-code", "N7", 350),
    ],
)
def test_wrong_details_are_declined(play, flaw, code, latency_ms):
    payment = play({"flaw": flaw, "channel": "online"}).payments.iloc[0]
    assert (payment.response_code, round(payment.latency_ms)) == (code, latency_ms)


def test_holds_use_up_funds_to_the_cent(play):
    run = play({"amount": 600_00}, {"at": "1s", "amount": 400_01}, {"at": "2s", "amount": 400_00})
    assert codes(run) == ["00", "51", "00"]


def test_a_salary_restores_funds_up_to_the_limit(play):
    purchases = [{"amount": 900_00}, {"at": "1h", "amount": 500_00}, {"at": "1d", "amount": 500_00}]
    run = play(*purchases, settings={"duration": "5d"}, daily_salary=400_00)
    assert codes(run) == ["00", "51", "00"]
    assert run.table("cards").closing_minor[0] == 1000_00


def test_a_customer_retypes_wrong_details(play):
    run = play({"flaw": "wrong-code", "channel": "online"}, settings={"customers.retype": "100%"})
    assert codes(run) == ["N7", "00"]
    assert run.summary["lost_sales"]["count"] == 0


def test_a_customer_tries_another_card_or_leaves(play):
    stays = play({"amount": 2000_00}, settings={"customers.other_card": "100%"})
    assert (codes(stays), list(stays.payments.card_id)) == (["51", "00"], [0, 1])
    assert play({"amount": 2000_00}).summary["lost_sales"]["amount"] == "2000.00"


def test_the_gateway_drops_a_duplicate(play):
    run = play({"channel": "online"}, settings={"pos.duplicates": "100%"})
    assert (codes(run), len(run.table("holds"))) == (["00"], 1)
    assert run.summary["failures"]["duplicates"] == 1


def test_the_network_declines_what_the_model_suspects(play):
    run = play({"amount": 666}, {"at": "1s"}, suspect=[666])
    assert codes(run) == ["59", "00"]
    assert run.payments.at_issuer_ms.isna().tolist() == [True, False]
    assert run.summary["fraud"]["confusion"] == {"tp": 0, "fp": 1, "fn": 0, "tn": 1}


@pytest.mark.parametrize(("abandon", "expected"), [("0%", ["1A", "00"]), ("100%", ["1A"])])
def test_an_online_suspect_is_challenged(play, abandon, expected):
    settings = {"customers.abandon_challenge": abandon}
    run = play({"amount": 666, "channel": "online"}, settings=settings, suspect=[666])
    assert codes(run) == expected
    assert run.payments.fraud_score.count() == 1


def test_a_report_blocks_the_stolen_number_and_brings_the_labels(play):
    thief = {"fraud": "stolen-details", "channel": "online", "noticed": "10min"}
    run = play(thief, thief | {"at": "9min"}, thief | {"at": "11min"}, {"at": "12min"})
    assert codes(run) == ["00", "00", "43", "00"]  # its owner has the new card
    assert run.payments.fraud_score.isna().tolist() == [False, False, True, False]
    time, labelled = run.labels[0]
    assert (time - run.scenario.start_time, labelled) == (pytest.approx(600.35), [0, 1])


@pytest.mark.parametrize(
    ("check", "expected"), [("zero-amount", ["54", "85", "00"]), ("luhn", ["85", "54"])]
)
def test_only_a_zero_amount_check_finds_an_expired_card_in_time(play, check, expected):
    sign_up = {"channel": "online", "flaw": "expired", "charge_after": "2d"}
    run = play(sign_up, settings={"gateway.card_check": check, "customers.retype": "100%"})
    assert codes(run) == expected
    assert list(run.payments.amount_minor)[-2:] == [0, 100_00]
    assert run.summary["card_on_file"]["later_charges_failed"] == (check == "luhn")


def secure(play, *purchases, settings=None, challenged="100%", **options):
    settings = {"issuer.three_d_secure.challenge_others": challenged} | (settings or {})
    online = [{"channel": "online"} | purchase for purchase in purchases]
    return play(*online, settings=settings, uses_3ds=True, **options)


def test_3ds_challenges_only_the_payers_that_the_issuer_doubts(play):
    purchases = (
        {"amount": 250_00},
        {"at": "1min", "amount": 250_01},
        {"at": "2min", "channel": "chip"},
    )
    run = secure(play, *purchases, challenged=0, settings={"customers.abandon_challenge": 0})
    assert list(run.payments.authentication) == ["frictionless", "challenged", "none"]
    assert (codes(run), run.payments.fraud_score.count()) == (["00"] * 3, 3)
    # The challenge takes 25 seconds, and authorization waits for it.
    assert list((run.payments.time - run.scenario.start).dt.total_seconds()) == [0, 85, 120]


@pytest.mark.parametrize(
    ("purchase", "setting"),
    [
        ({}, {"customers.abandon_challenge": "100%"}),
        ({"fraud": "stolen-details"}, {"customers.thief_passes_challenge": 0}),
    ],
)
def test_a_payer_who_fails_the_challenge_never_reaches_the_network(play, purchase, setting):
    run = secure(play, purchase, settings=setting | {"customers.other_card": "100%"})
    payment = run.payments.iloc[0]
    assert (codes(run), payment.authentication, payment.authenticated) == (["3D"], "failed", False)
    assert run.payments.at_processor_ms.isna().all()
    assert run.summary["lost_sales"]["count"] == (not purchase)


def test_only_a_real_number_is_authenticated(play):
    settings = {"customers.retype": "100%"}
    run = secure(play, {"flaw": "unknown-number"}, challenged=0, settings=settings)
    assert (codes(run), list(run.payments.authenticated)) == (["14", "00"], [False, True])


def test_a_later_charge_to_a_card_on_file_is_not_authenticated(play):
    run = secure(play, {"charge_after": "1d"}, challenged=0)
    assert list(run.payments.authentication) == ["frictionless", "none"]


@pytest.mark.parametrize(
    ("challenged", "expected"), [(0, ["frictionless", "stepped-up"]), ("100%", ["challenged"])]
)
def test_nobody_is_challenged_twice(play, challenged, expected):
    settings = {"customers.abandon_challenge": 0}
    run = secure(play, {"amount": 666}, challenged=challenged, settings=settings, suspect=[666])
    assert (list(run.payments.authentication), codes(run)[-1]) == (expected, "00")


def test_a_hold_frees_its_funds_the_moment_that_it_expires(play):
    purchases = [{"at": at, "amount": 900_00} for at in ("0", "59min", "61min")]
    run = play(*purchases, settings={"duration": "2h", "issuer.hold_validity": "1h"})
    assert codes(run) == ["00", "51", "00"]


@pytest.mark.parametrize(
    ("card", "category", "channel", "days"),
    [
        ("visa-signature", "retail", "chip", 5),
        ("visa-signature", "retail", "recurring", 5),
        ("visa-signature", "retail", "online", 10),
        ("visa-signature", "hotel", "chip", 30),
        ("mastercard-world", "retail", "online", 7),
        ("mastercard-world", "hotel", "chip", 30),
    ],
)
def test_a_hold_lasts_as_its_networks_rule_says(play, card, category, channel, days):
    settings = {"lifecycle.never_captured": "100%"}
    hold = play({"channel": channel}, settings=settings, card=card, category=category).table(
        "holds"
    )
    lasted = (hold.closed - hold.placed).dt.total_seconds()
    assert (hold.end[0], lasted[0]) == ("expired", pytest.approx(days * 86_400, abs=1))


@pytest.mark.parametrize(
    ("channel", "tip", "authorized", "cleared"),
    [
        ("swipe", "20%", 100_00, 120_00),
        ("contactless", "20%", 120_00, 120_00),
        ("chip", 0, 100_00, 100_00),
        ("chip", "30%", 100_00, 130_00),
    ],
)
def test_a_tip_is_as_set_and_a_tap_includes_it(play, channel, tip, authorized, cleared):
    settings = {"lifecycle.tip": tip, "lifecycle.tip_spread": 0 if tip == "20%" else "6%"}
    payment = play({"channel": channel}, settings=settings, category="restaurant").payments.iloc[0]
    assert (payment.amount_minor, payment.cleared_minor) == (authorized, cleared)


def test_purchases_out_of_time_order_are_refused(play):
    with pytest.raises(InputError, match="Purchase 1 comes before"):
        play({"at": "2min"}, {"at": "1min"})


def test_codes_are_shown_under_their_standard_meanings():
    assert [Response.from_code(code).label for code in ("12", "43")] == [
        "Invalid transaction",
        "Stolen card",
    ]
