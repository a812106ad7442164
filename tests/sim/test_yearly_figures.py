"""Yearly figures do not depend on how long a run is, or on when it starts."""

import numpy as np
import pytest

from fourparty import sim
from fourparty.sim.economics import economics
from fourparty.sim.economics.bonus_caps import share_under_cap
from fourparty.sim.economics.segments import shopping_years
from fourparty.sim.report.fees.economics import yearly_caveat

# Every credit card that can has a 5% bonus, whose cap of $600 a quarter most of them pass.
CAPPED = {"name": "capped", "earn": "1%", "bonus_earn": "5%", "bonus_cap": "$600", "weight": 1e6}
CAPPED |= {"bonus_categories": ["supermarket", "fuel"], "account_cost": "$60"}
QUIET = {"population.cardholders": 400, "fraud.model": "none", "fraud.rate": 0}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    def run(**changes):
        changes |= QUIET | {"fees.rates": [{"programmes": [CAPPED]}]}
        return sim.run("baseline", tmp_path_factory.mktemp("yearly") / "run", overrides=changes)

    # The quarter is a calendar one, so that its ledger shows what a cap really pays.
    return run(start="2026-04-01", duration="91d"), run(start="2026-06-24", duration="14d")


def test_a_fortnight_gives_the_rewards_and_break_even_of_a_quarter(runs):
    quarter, fortnight = map(economics, runs)

    def earn_rate(result):
        row = next(row for row in result.profit_by_programme if row.name == "capped")
        return float(row.rewards / row.spending)

    capped = quarter.per_hundred["rewards-credit"].rewards / 100
    assert fortnight.per_hundred["rewards-credit"].rewards / 100 > capped * 12 / 10  # caps unused
    assert earn_rate(quarter) == pytest.approx(float(capped), rel=0.03)
    assert earn_rate(fortnight) == pytest.approx(float(capped), rel=0.06)
    needed = [float(result.break_even[-1].yearly_spending) for result in (quarter, fortnight)]
    assert needed[1] == pytest.approx(needed[0], rel=0.1)


@pytest.mark.parametrize("days", [3, 14, 91, 364])
def test_the_share_under_a_cap_is_that_of_a_whole_quarter(days):
    rng = np.random.default_rng(1)
    visits_a_day = rng.gamma(1.5, 0.2, 20_000)

    def spend(days):
        visits = rng.poisson(visits_a_day * days)
        return visits * 40.0, visits * 40.0**2

    quarter, _ = spend(91)
    truth = np.minimum(quarter, 1_000).sum() / quarter.sum()
    assert share_under_cap(*spend(days), days / 91, 1_000) == pytest.approx(truth, abs=0.02)


@pytest.mark.parametrize(
    ("start", "duration", "days"),
    [("2026-06-06", "1d", 1.17), ("2026-06-07", "1d", 0.88), ("2026-06-03 15:00", "7d", 7)],
)
def test_a_saturday_is_more_of_a_year_than_a_sunday(start, duration, days):
    scenario = sim.load_scenario(overrides={"start": start, "duration": duration})
    assert shopping_years(scenario) * 365 == pytest.approx(days)


def test_a_small_run_says_that_its_yearly_figures_are_rough(runs):
    assert "rest on only 400 cardholders" in yearly_caveat(economics(runs[1]))
