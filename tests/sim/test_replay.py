"""A replay is the log itself until something is changed, and keeps nothing personal of it."""

import re

import pandas as pd
import pytest

from fourparty import sim
from fourparty.core.errors import InputError
from fourparty.sim.logs import reading
from fourparty.sim.scenario.files import scenario_data
from fourparty.sim.store.tables import TABLES
from fourparty.sim.store.versions import installed, made_with
from fourparty.sim.whatif.workers import attempt, logged

NO_MODEL = {"fraud.model": "none"}


def replay(log, changes=NO_MODEL):
    run = sim.run(out=log.parent / "run", overrides={"traffic.file": str(log)} | changes)
    assert run.summary["audit"]["passed"]
    return run


def first_attempts(run):
    return run.payments.query("attempt == 1 and source_row >= 0").sort_values("source_row")


def written(folder, text):
    (folder / "log.csv").write_text(text, encoding="utf-8")
    return folder / "log.csv"


def test_first_attempts_match_the_log_row_for_row(attempts, log):
    run = replay(log)
    first = first_attempts(run)
    assert len(run.payments) == len(first) == len(attempts)
    assert list(first.time) == list(attempts.created_at)
    assert list(first.amount_minor) == list((attempts.amount * 100).round())
    assert list(first.response_code) == list(attempts.response_code)
    assert list(first.channel) == list(attempts.channel)
    assert list(first.is_fraud) == list(attempts.is_fraud == 1)
    assert first.cleared_minor.sum() == first.amount_minor[first.approved].sum()


def test_no_name_email_or_card_number_reaches_the_run_folder(log):
    run = replay(log, {})
    texts = [run.table(name).astype(str).to_csv() for name in TABLES]
    texts += [file.read_bytes().decode("latin-1") for file in run.folder.iterdir()]
    assert not re.search("zebedee|quux|xylophone|411111223344", "".join(texts), re.IGNORECASE)


def test_a_time_and_an_amount_are_enough_and_the_rest_is_said_to_be_assumed(tmp_path):
    text = "when;amount\n13.03.2026 09:15;4,50\n\n13.03.2026 09:16;12,00\n14.03.2026 10:00;-4,50\n"
    run = replay(written(tmp_path, text), {})
    assert list(first_attempts(run).amount_minor) == [450, 1200]
    assert run.summary["log"]["skipped"] == [{"reason": "A refund", "count": 1}]
    assert "so issuers approve every row" in " ".join(run.summary["log"]["assumed"])
    assert run.summary["fraud"]["model"] == "none"


def test_an_outage_reaches_only_the_rows_within_it(attempts, log):
    outage = {"actor": "gateway", "start": "2026-01-10", "duration": "1d", "down": True}
    first = first_attempts(replay(log, NO_MODEL | {"incidents": [outage]}))
    within = (attempts.created_at.dt.strftime("%F") == "2026-01-10").to_numpy()
    assert within.sum() > 50 and not first.approved[within].any()
    assert list(first.response_code[~within]) == list(attempts.response_code[~within])


def test_another_plan_prices_the_same_sales(attempts, log):
    sales = replay(log, NO_MODEL | {"fees.plan": "stripe"}).payments.query("cleared_minor > 0")
    online = sales.query("channel == 'online'")
    assert (online.merchant_fee_minor - (online.cleared_minor * 0.029 + 30)).abs().max() <= 0.5


def test_the_model_learns_from_the_first_part_and_is_judged_on_the_rest(attempts, log):
    payments = first_attempts(replay(log, {"traffic.training_share": "50%"}))
    is_early = payments.time < "2026-02-04"  # the first 30 of 60 days
    assert (
        payments.fraud_score[is_early].isna().all()
        and payments.fraud_score[~is_early].notna().mean() > 0.95
    )
    later = payments[payments.fraud_score.notna()]
    assert (later.decision[later.is_fraud] != "approve").mean() > 0.8
    assert (later.decision[~later.is_fraud] == "approve").mean() > 0.95


def test_labels_that_have_not_arrived_teach_nothing(log):
    run = replay(log, {"traffic.label_delay": "100d"})
    assert not (run.payments.decision == "decline").any()
    assert "a shorter traffic.label_delay" in run.summary["fraud"]["untrained"]


def test_injected_attacks_are_marked_as_ours(attempts, log):
    run = replay(log, NO_MODEL | {"fraud.rate": "5%"})
    ours = run.payments[run.payments.source_row.isna()]
    assert len(ours) > 100 and not set(ours.fraud_type) & {"none", "labelled"}
    theirs = first_attempts(run)
    assert len(theirs) == len(attempts) and set(theirs.fraud_type) == {"none", "labelled"}


def test_a_shorter_period_takes_its_own_rows(attempts, log):
    run = replay(log, NO_MODEL | {"start": "2026-02-01", "duration": "7d"})
    days = attempts.created_at.between("2026-02-01", "2026-02-08", inclusive="left")
    assert list(first_attempts(run).source_row) == list(attempts.index[days])


def test_a_changed_or_missing_log_is_named(log):
    folder = replay(log).folder
    again = [
        lambda: sim.run(folder, log.parent / "again"),
        lambda: sim.compare(folder, changes=["fees.plan=helcim"], runs=2, workers=1),
    ]
    log.write_text(log.read_text() + "\n")
    for call in again:
        with pytest.raises(InputError, match=r"log\.csv: has changed"):
            call()
    log.unlink()
    for call in again:
        with pytest.raises(InputError, match=r"log\.csv"):
            call()
    assert sim.Run(folder).summary["payments"] == 6_000


def test_a_worker_that_is_handed_the_log_needs_no_file(log, monkeypatch):
    scenario = sim.load_scenario(overrides={"traffic.file": str(log)} | NO_MODEL)
    read = logged(scenario.traffic)
    log.unlink()
    for cache in "_read", "_lent":
        monkeypatch.setattr(reading, cache, {})
    result = attempt("key", scenario_data(scenario), made_with(installed()), log=read)
    assert (result.problem, result.summary["payments"]) == ("", 6_000)


@pytest.mark.parametrize(
    ("text", "settings", "first"),
    [
        ("date,amount\n01/02/2026 10:00,5\n", {"day_first": True}, "2026-02-01 10:00"),
        ("date,amount\n01/02/2026 10:00,5\n", {"day_first": False}, "2026-01-02 10:00"),
        (
            "a,b\n2026-03-01 10:00,5\n",
            {"columns": {"time": "a", "amount": "b"}},
            "2026-03-01 10:00",
        ),
    ],
)
def test_the_keys_for_reading_are_followed(text, settings, first, tmp_path):
    run = replay(written(tmp_path, text), {f"traffic.{key}": v for key, v in settings.items()})
    assert list(run.payments.time) == [pd.Timestamp(first)]


def test_steps_an_encoding_and_a_category_are_followed(tmp_path):
    (log := tmp_path / "log.csv").write_bytes("step,сумма\n1,5\n3,7\n".encode("cp1251"))
    reading = {"time_unit": "1h", "encoding": "cp1251", "category": "fuel"}
    reading["columns"] = {"amount": "сумма"}
    payments = replay(log, {f"traffic.{key}": v for key, v in reading.items()}).payments
    assert payments.time[1] - payments.time[0] == pd.Timedelta("2h")
    assert set(payments.category) == {"fuel"}


def test_naming_a_column_keeps_the_rules_of_a_providers_export(tmp_path):
    text = (
        "balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,Dept,Bad\n"
        "txn_1,2026-01-05 17:07:58,usd,120.00,3.78,116.22,charge,fuel,0\n"
        "txn_2,2026-01-06 10:39:00,usd,25.00,1.03,23.97,charge,fuel,1\n"
        "txn_3,2026-01-07 00:00:00,usd,15.00,0,15.00,dispute_reversal,,\n"
    )
    named = {"traffic.columns": {"category": "dept", "label": "Bad"}}
    payments = replay(written(tmp_path, text), NO_MODEL | named).payments
    assert list(payments.amount_minor) == [12_000, 2_500]
    assert list(payments.is_fraud) == [False, True] and set(payments.category) == {"fuel"}


def test_a_days_takings_are_not_replayed_as_one_sale(tmp_path):
    days = "".join(f"2026-03-{day:02},{600 + 7 * day}\n" for day in range(2, 20))
    log = written(tmp_path, f"Date,Card takings\n{days}")
    with pytest.raises(
        InputError, match=r"sum of many sales[\s\S]*traffic.answers.ticket=each-row"
    ):
        replay(log)
    assert len(replay(log, {"traffic.answers.ticket": "each-row"}).payments) == 18


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"population.cardholders": 50}, "population.cardholders: does nothing to a replayed log"),
        ({"issuer.risk.threshold": 50}, "the log gives the issuers' answers"),
        ({"start": "2027-01-01", "duration": "1d"}, "has no payment in the run's period"),
        ({"traffic.columns.amount": "price"}, "price"),
    ],
)
def test_a_setting_that_does_not_fit_the_log_is_refused(changes, said, log):
    with pytest.raises(InputError, match=re.escape(said)):
        replay(log, changes)


def test_a_log_given_as_the_scenario_is_told_how(log):
    with pytest.raises(InputError, match=r"--set traffic\.file="):
        sim.load_scenario(log)
