"""A fitted scenario is short, names nobody, and gives traffic like its log's at any scale."""

import re

import pytest

from fourparty import sim
from fourparty.core.errors import InputError


@pytest.fixture(scope="module")
def fit(attempts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    attempts.to_csv(folder / "log.csv", index=False)
    fitted = sim.fit_scenario(folder / "log.csv", folder / "fitted.toml")
    (folder / "log.csv").unlink()
    return fitted


def test_the_file_is_short_and_holds_nothing_of_anyone(fit):
    text = fit.file.read_text("utf-8")
    assert len(text.splitlines()) < 30
    assert not re.search(r"zebedee|xylophone|4111|log\.csv", text, re.IGNORECASE)


def test_the_report_gives_the_logs_own_figures(fit, attempts):
    sold = attempts.query("response_code == '00'").amount
    assert fit.log.monthly_volume / 100 == pytest.approx(sold.sum() / 2)
    assert fit.log.median_sale / 100 == pytest.approx(sold.median())
    assert fit.log.approved == pytest.approx(len(sold) / len(attempts))
    assert fit.misses == []


def test_ten_times_the_traffic_has_the_same_shape(fit, attempts, tmp_path):
    changes = {"traffic.scale": 10, "fraud.model": "none"}
    payments = sim.run(fit.file, tmp_path, seed=7, overrides=changes).payments
    ours = payments.query("cleared_minor > 0").cleared_minor / 100
    theirs = attempts.query("response_code == '00'").amount
    assert ours.sum() == pytest.approx(10 * theirs.sum() / 2, rel=0.05)
    assert ours.mean() == pytest.approx(theirs.mean(), rel=0.1)
    for rank in 0.5, 0.9:
        assert ours.quantile(rank) == pytest.approx(theirs.quantile(rank), rel=0.1)
    assert payments.time.dt.hour.between(9, 20).mean() == pytest.approx(0.96, abs=0.05)
    assert (payments.channel[ours.index] == "online").mean() == pytest.approx(0.42, abs=0.05)
    assert payments.approved.mean() == pytest.approx(0.9, abs=0.03)


def test_a_few_very_large_sales_do_not_shift_the_others(attempts, tmp_path):
    rows = attempts[["created_at", "amount"]][::10].copy()
    rows.loc[rows.index[::12], "amount"] *= 60  # which cards often cannot cover
    rows.to_csv(tmp_path / "log.csv", index=False)
    assert sim.fit_scenario(tmp_path / "log.csv", tmp_path / "out.toml").misses == []


def test_no_file_is_overwritten_and_no_setting_ignored(log, tmp_path):
    with pytest.raises(InputError, match="already exists"):
        sim.fit_scenario(log, log)
    with pytest.raises(InputError, match="does not say how to read a log"):
        sim.fit_scenario(log, tmp_path / "out.toml", overrides={"fees.plan": "stripe"})
