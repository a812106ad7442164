from decimal import Decimal

import numpy as np
import pytest

from fourparty.sim.whatif.estimates import EPISODE_DOLLARS
from fourparty.sim.whatif.intervals import Estimate, Verdict

# Student's own example, the extra hours of sleep of ten patients under two drugs (1908).
FIRST_DRUG = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND_DRUG = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def test_students_sleep_data_gives_the_textbook_interval():
    change = Estimate.of_change(FIRST_DRUG, SECOND_DRUG)
    assert (change.mean, change.low, change.high) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-4)
    assert change.verdict is Verdict.HIGHER


def test_two_values_take_the_t_of_one_degree_of_freedom():
    assert Estimate.of([1, 3]).margin == pytest.approx(12.706, abs=1e-3)


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([5], [9], Verdict.UNTESTED),
        ([5], [5], Verdict.UNCHANGED),
        ([1, 2, 3], [1, 2, 3], Verdict.UNCHANGED),
        ([1, 2], [2, 1], Verdict.WITHIN_NOISE),
        ([1, 2, 3], [2, 2, 9], Verdict.WITHIN_NOISE),
        ([50, 90, 20], [40, 79, 11], Verdict.LOWER),
        ([1, None], [2, 3], Verdict.UNDEFINED),
    ],
)
def test_verdicts(before, after, verdict):
    assert Estimate.of_change(before, after).verdict is verdict


def test_money_is_subtracted_exactly():
    before, after = [Decimal("19711432.04")] * 2, [Decimal("19711432.14")] * 2
    assert Estimate.of_change(before, after) == Estimate(0.1, 0.1, 0.1)


def test_pure_noise_stands_out_one_time_in_twenty():
    samples = np.random.default_rng(1).normal(size=(2_000, 3)).tolist()
    false_alarms = sum(Estimate.of(sample).verdict.is_clear for sample in samples)
    assert 70 <= false_alarms <= 130


def test_the_interval_leaves_room_for_an_episode_that_was_not_seen():
    # 4.303 x 10 / sqrt(3) is 24.84. To that comes a third of the episode, or of twice 10.
    assert Estimate.of([90, 100, 110], episode=60).margin == pytest.approx(44.84, abs=0.01)
    assert Estimate.of([90, 100, 110], episode=1).margin == pytest.approx(31.51, abs=0.01)


def test_a_few_equal_differences_are_no_proof():
    assert Estimate.of([1, 1, 1], episode=10).verdict is Verdict.UNTESTED
    assert Estimate.of([1] * 20, episode=10) == Estimate(1, 0.5, 1.5)
    same = Estimate.of([0, 0], episode=10)
    assert (same.verdict, same.low, same.high) == (Verdict.UNCHANGED, -5, 5)


@pytest.mark.parametrize("runs", [2, 3, 5, 10, 20])
def test_intervals_cover_a_total_of_few_heavy_tailed_losses(runs):
    """One loss a run on average, each lognormal, so the mean is $300 x exp(1.5^2 / 2)."""
    rng, truth = np.random.default_rng(runs), 300 * np.exp(1.5**2 / 2)
    losses = 300 * rng.lognormal(0, 1.5, (1_000, runs, 8))
    samples = (losses * (np.arange(8) < rng.poisson(1, (1_000, runs, 1)))).sum(axis=2).tolist()

    def coverage(episode):
        estimates = (Estimate.of(sample, episode) for sample in samples)
        return np.mean([e.low <= truth <= e.high for e in estimates if e.low is not None])

    assert coverage(0) < 0.85
    assert coverage(EPISODE_DOLLARS) >= 0.9
