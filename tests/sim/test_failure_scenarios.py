"""Each failure scenario gives the answer that its question promises."""

from itertools import count

import pytest

from fourparty import sim

STALLS = 0.001  # even a healthy system has a rare timeout


@pytest.fixture
def run(tmp_path):
    folders = (tmp_path / str(number) for number in count())

    def run(name, *overrides):
        result = sim.run(name, next(folders), overrides=["fraud.model=none", *overrides])
        assert result.summary["audit"]["passed"]
        return result

    return run


def failure_rate(run, start, end):
    """Of all attempts between two times of day."""
    period = run.table("timeline").set_index("time").between_time(start, end, "left").sum()
    return (period.failed + period.background_failed) / (period.attempts + period.background)


def test_on_black_friday_the_largest_issuer_gives_way(run):
    friday = run("black-friday")
    timeline = friday.table("timeline").set_index("time").between_time("12:01:30", "12:02:29")
    assert (timeline.attempts + timeline.background).mean() >= 3000
    assert friday.summary["bottleneck"] == "Issuer 1"
    assert [a["actor"] for a in friday.summary["actors"] if a["turned_away"]] == ["Issuer 1"]
    assert failure_rate(friday, "12:00:00", "12:00:30") < STALLS
    assert failure_rate(friday, "12:02:00", "12:02:30") > 0.03
    assert friday.payments.query("attempt == 1").card_id.value_counts().max() <= 6


def test_stand_in_saves_most_of_the_sales_of_an_outage(run):
    small = "population.cardholders=10000"
    covered = run("issuer-outage", small).summary
    bare = run("issuer-outage", small, "network.stand_in.enabled=false").summary
    assert covered["failures"]["stand_ins"] > 50
    assert bare["failures"]["stand_ins"] == 0
    assert covered["lost_sales"]["to_failures"] < bare["lost_sales"]["to_failures"] / 5


@pytest.mark.parametrize(
    ("change", "afterwards"), [("seed=1", 1), ("pos.retries=0", 0), ("processor.queue=200", 0)]
)
def test_a_retry_storm_outlasts_its_cause_unless_retries_or_the_queue_are_cut(
    run, change, afterwards
):
    storm = run("retry-storm", change)
    assert failure_rate(storm, "12:00", "12:01:50") < STALLS
    assert failure_rate(storm, "12:02:20", "12:02:50") > 0.6
    assert failure_rate(storm, "12:06", "12:10") == pytest.approx(afterwards, abs=STALLS)


def test_a_zero_amount_check_spares_a_group_deal_its_dead_cards(run):
    luhn = run("group-deal").summary["card_on_file"]
    checked = run("group-deal", "gateway.card_check=zero-amount").summary["card_on_file"]
    assert luhn["sign_ups"] == checked["sign_ups"] == pytest.approx(4000, rel=0.05)
    # 0.5% of typed details are expired and 0.5% belong to no account. Luhn passes both.
    avoided = luhn["later_charges_failed"] - checked["later_charges_failed"]
    assert avoided == pytest.approx(0.01 * 4000, rel=0.3)
    assert checked["later_charges_failed"] > 0  # funds can still run out


def test_visa_europe_fails_as_reported(run):
    visa = run("visa-europe-2018")
    assert 0.08 <= visa.summary["failures"]["rate"] <= 0.12
    assert 0.30 <= failure_rate(visa, "15:05", "15:15") <= 0.40
    assert 0.30 <= failure_rate(visa, "17:40", "18:30") <= 0.40
    assert not any(incident.loss or incident.down for incident in visa.scenario.incidents)
