from decimal import Decimal

import numpy as np
import pytest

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
