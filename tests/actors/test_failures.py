import pytest


def incident(actor, duration="10min", **effects):
    return {"actor": actor, "duration": duration, **effects}


def story(run, role=None):
    """What happened out of the ordinary, as (seconds, actor, message, happening)."""
    events = run.table("events")
    if role:
        events = events[events.role == role]
    seconds = (events.time - run.scenario.start).dt.total_seconds().round().astype(int)
    return list(zip(seconds, events.message, events.happening, strict=True))


def test_a_late_approval_is_seen_once_and_reversed(play):
    settings = {"pos.timeout": "10s", "network.timeout": "60s", "issuer.service": "15s"}
    run = play({}, settings=settings | {"pos.repeat": "60s"})
    assert story(run, "pos") == [
        (10, "authorization", "timed-out"),
        (10, "reversal", "sent"),
        (15, "authorization", "late"),
        (25, "reversal", "received"),
    ]
    payment = run.payments.iloc[0]
    assert (payment.response_code, payment.latency_ms, payment.cleared_minor) == ("68", 10_000, 0)
    assert list(run.table("holds").end) == ["reversed"]


def test_a_repeated_reversal_is_applied_once(play):
    # The issuer hears everything for 100 s, but none of its answers arrive.
    silent = incident("issuer", "100s", loss="100%")
    run = play({}, settings={"incidents": [silent], "network.timeout": "10min"})
    applied = [(s, what) for s, _, what in story(run, "issuer") if what != "lost"]
    assert applied[:3] == [(30, "applied"), (60, "ignored"), (120, "ignored")]
    assert run.table("cards").closing_minor[0] == 1000_00


def test_a_reversal_that_overtakes_its_payment_prevents_the_hold(play):
    slow = incident("gateway", "1s", slow=1000)  # 40 s for the payment, 40 ms for the reversal
    run = play({}, settings={"incidents": [slow]})
    assert story(run, "issuer") == [(30, "reversal", "ignored")]
    assert len(run.table("holds")) == 0


def test_stand_in_approves_within_limits_and_advises_after_recovery(play):
    amounts = [200_01, 200_00, 200_00, 150_00]  # over the cap; two good; over the day's $500
    purchases = [{"at": f"{n}s", "amount": amount} for n, amount in enumerate(amounts)]
    run = play(*purchases, settings={"incidents": [incident("issuer-1", down=True)]}, funds=300_00)
    assert list(run.payments.response_code) == ["91", "00", "00", "91"]
    assert run.payments.latency_ms[0] == pytest.approx(10_230, abs=1)  # 200 out, 10 s, 30 back
    # Advices go out at 11 s and 12 s, and again after 1, 3, 7 and 15 minutes.
    applied = [(s, message) for s, message, what in story(run, "issuer") if what == "applied"]
    assert applied == [(911, "advice"), (912, "advice")]
    assert run.table("cards").closing_minor[0] == -100_00  # the issuer is bound, and overdrawn


def test_without_stand_in_an_outage_loses_the_sale(play):
    settings = {"incidents": [incident("issuer", down=True)], "network.stand_in.enabled": False}
    run = play({}, settings=settings)
    assert list(run.payments.response_code) == ["91"]
    assert run.summary["lost_sales"]["to_failures_amount"] == "100.00"


def test_stand_in_does_not_double_a_slow_issuers_own_hold(play):
    run = play({}, settings={"issuer.service": "15s"})
    assert list(run.payments.stand_in) == [True]
    assert list(run.table("holds").amount_minor) == [100_00]


def test_a_full_queue_refuses_at_once(play):
    settings = {"processor.servers": 1, "processor.queue": 1, "processor.service": "1s"}
    run = play({}, {}, {}, settings=settings)
    assert list(run.payments.response_code) == ["00", "00", "96"]
    assert list(run.payments.latency_ms.round()) == [1330, 2330, 180]


def test_a_capacity_cut_makes_a_queue(play):
    cut = incident("processor", capacity="50%")
    settings = {"processor.servers": 2, "processor.service": "1s", "incidents": [cut]}
    run = play({}, {}, {"at": "11min"}, {"at": "11min"}, settings=settings)
    assert list(run.payments.latency_ms.round()) == [1330, 2330, 1330, 1330]


def test_retries_back_off_until_the_actor_is_back(play):
    down = incident("gateway", "70s", down=True)
    run = play({}, settings={"incidents": [down], "pos.retries": 5, "pos.backoff": "10s"})
    assert list(run.payments.response_code) == ["68", "68", "00"]
    first, second = run.payments.time.diff().dt.total_seconds()[1:] - 30
    assert 5 <= first <= 15
    assert 10 <= second <= 30


@pytest.mark.parametrize(("failover", "last"), [(True, "00"), (False, "68")])
def test_the_gateway_fails_over_to_the_backup_processor(play, failover, last):
    settings = {"gateway.failover": failover, "gateway.failover_after": 2}
    settings["incidents"] = [incident("processor", down=True)]
    run = play({}, {"at": "1s"}, {"at": "40s"}, {"at": "20min"}, settings=settings)
    assert list(run.payments.response_code) == ["68", "68", last, "00"]
    assert list(run.payments.via_backup) == [False, False, failover, False]


def test_background_load_fills_queues_but_moves_no_money(play):
    load = {"duration": "60s", "rate": 30}  # three times what one issuer server can do
    run = play({"at": "2s"}, settings={"background": [load], "issuer.servers": 1})
    summary = run.summary
    assert (summary["payments"], summary["money"]["cleared"]) == (1, "100.00")
    assert summary["throughput"]["background"] == pytest.approx(1800, rel=0.1)
    assert run.payments.latency_ms[0] > 2000
    assert summary["bottleneck"] == "Issuer 1"


def test_no_bottleneck_is_named_at_low_load(play):
    assert play({}).summary["bottleneck"] is None


def test_a_timer_is_not_held_up_by_a_later_one_that_was_set_before_it(play):
    incidents = [
        {"actor": "issuer", "duration": "1h", "down": True},
        {"actor": "network", "duration": "1s", "slow": 1_500},  # 15 s for the first payment
    ]
    settings = {"incidents": incidents, "network.stand_in.enabled": False}
    run = play({}, {"at": "2s"}, settings=settings)
    assert list(run.payments.latency_ms / 1000) == pytest.approx([25.2, 10.2], abs=0.1)
