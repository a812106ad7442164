"""A dated change leaves all before it alone, and from then on acts as the setting itself."""

import re

import pandas as pd
import pytest

from fourparty import sim
from fourparty.core.errors import InputError

SMALL = {
    "duration": "4d",
    "population.cardholders": 500,
    "fraud.model": "rules",
    "fraud.rate": "3%",
}
DATE = pd.Timestamp("2026-06-03")


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return sim.run(out=tmp_path_factory.mktemp("usual"), overrides=SMALL)


def changed(folder, settings, scenario="baseline", **more):
    changes = SMALL | {"changes": [{"start": "2026-06-03", "set": settings}]} | more
    run = sim.run(scenario, folder, overrides=changes)
    assert run.summary["audit"]["passed"]
    return run


def since(run):
    return run.payments[run.payments.time >= DATE + pd.Timedelta("1min")]


@pytest.mark.parametrize(
    "settings",
    [
        {"issuer.servers": 1, "issuer.service": "30s"},
        {"pos.timeout": "300ms"},
        {"network.stand_in.enabled": False, "network.timeout": "50ms"},
        {"gateway.prefer": "backup-processor"},
        {"fraud.threshold": "1%"},
        {"issuer.risk.daily_count": 1},
        {"fees.regulation": "eu-caps"},
        {"fees.plan": "stripe"},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_only_what_comes_after_is_changed(settings, usual, tmp_path):
    run, columns = changed(tmp_path, settings), ["time", "response_code", "latency_ms", "plan"]
    columns += ["processor", "decision", "interchange_micro"]
    earlier = int((usual.payments.time < DATE - pd.Timedelta("5min")).sum())
    assert (
        run.payments[columns][:earlier]
        .astype(str)
        .equals(usual.payments[columns][:earlier].astype(str))
    )
    assert not since(run)[columns].astype(str).equals(since(usual)[columns].astype(str))


def test_new_rates_are_those_of_a_run_that_always_had_them(tmp_path):
    caps = {"fees.regulation": "eu-caps"}
    dated, always = (
        changed(tmp_path / "a", caps),
        sim.run(out=tmp_path / "b", overrides=SMALL | caps),
    )
    assert since(dated).interchange_micro.equals(since(always).interchange_micro)
    assert since(dated).rule.astype(str).equals(since(always).rule.astype(str))


def test_routing_moves_at_once(tmp_path):
    run = changed(tmp_path, {"gateway.prefer": "backup-processor"})
    assert (since(run).processor.dropna() == "backup-processor").mean() > 0.99


def test_a_merchant_changes_plan_and_its_monthly_fee_runs_from_that_day(tmp_path):
    shop = {"name": "Shop", "monthly_volume": "$30,000", "ticket": "$30", "plan": "stripe"}
    more = {"population.merchants": 0, "merchants": [shop]}
    run = changed(tmp_path, {"merchants[Shop].plan": "square-plus"}, **more)
    assert set(since(run).plan) == {"square-plus"}
    assert set(run.payments[run.payments.time < DATE].plan) == {"stripe"}
    monthly_minor = run.table("movements").query("kind == 'monthly-fee'").merchant_fee_minor.sum()
    assert monthly_minor == pytest.approx(49_00 * 2 / 30, abs=2)  # $49 a month, for two days
    assert sim.breakdown(run, "plan").find("stripe").totals["monthly_fees_minor"] == 0


def test_a_change_is_told_and_marked_in_the_report(tmp_path):
    run = changed(tmp_path, {"issuer.servers": 128})
    assert [change["label"] for change in run.summary["changes"]] == ["issuer.servers = 128"]
    assert (tmp_path / "report.html").read_text("utf-8").count("issuer.servers = 128") >= 2


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"start": "1d", "set": {"population.cardholders": 5}}, "population.cardholders cannot"),
        ({"start": "1d", "set": {"fraud.model": "rules"}}, "fraud.model cannot change on a date"),
        ({"start": "1d", "set": {"fees.files": ["x.toml"]}}, "fees.files cannot change"),
        ({"start": "1d", "set": {"issuer.servrs": 5}}, "servers"),
        ({"start": "1d", "set": {"issuer.servers": 0}}, "issuer.servers"),
        ({"start": "1d", "set": {}}, "is empty"),
        ({"start": "40d", "set": {"issuer.servers": 5}}, "starts outside the run"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused_by_name(change, said):
    with pytest.raises(InputError, match=re.escape(said)):
        sim.load_scenario(overrides={"changes": [change]})
