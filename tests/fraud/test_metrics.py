import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from fourparty.fraud.common_points import CardVisits, Finding
from fourparty.fraud.metrics import Confusion, Ranking, card_precision, stability_index
from fourparty.fraud.models.calibration import Calibration


def test_rates_of_a_worked_matrix():
    assert Confusion(tp=30, fp=10, fn=20, tn=940).rates() == pytest.approx(
        {
            "accuracy": 0.97,
            "misclassification_rate": 0.03,
            "sensitivity": 0.6,
            "specificity": 940 / 950,
            "precision": 0.75,
            "f1": 2 / 3,
        }
    )


def test_rates_with_nothing_to_divide_by_are_undefined():
    quiet = Confusion(tn=5)
    assert (quiet.sensitivity, quiet.precision, quiet.f1, quiet.accuracy) == (None, None, None, 1)
    for truth in [], [False, False]:
        ranking = Ranking.of(np.array(truth, bool), np.ones(len(truth)))
        assert (ranking.average_precision, ranking.roc_auc) == (None, None)


def test_a_matrix_by_count_and_by_value():
    is_fraud, flagged = np.array([1, 1, 0, 0, 0]), np.array([1, 0, 1, 0, 0])
    assert Confusion.of(is_fraud, flagged) == Confusion(1, 1, 1, 2)
    assert Confusion.of(is_fraud, flagged, np.array([5, 7, 11, 13, 17])) == Confusion(5, 11, 7, 30)


@pytest.mark.parametrize("seed", range(6))
def test_rankings_agree_with_scikit_learn_even_with_ties(seed):
    random = np.random.default_rng(seed)
    is_fraud = random.random(400) < 0.1
    scores = (random.normal(size=400) + is_fraud).round(seed % 3)
    ranking = Ranking.of(is_fraud, scores)
    assert ranking.average_precision == pytest.approx(average_precision_score(is_fraud, scores))
    assert ranking.roc_auc == pytest.approx(roc_auc_score(is_fraud, scores))


def test_a_card_found_on_one_day_is_not_counted_again():
    rows = [  # day, card, fraud, score
        (0, 1, False, 0.9),  # card 1 takes its highest score and its highest label
        (0, 1, True, 0.1),
        (0, 2, False, 0.8),
        (0, 3, True, 0.7),
        (1, 1, True, 0.99),
        (1, 3, True, 0.5),
        (1, 4, True, 0.4),
        (1, 2, False, 0.3),
    ]
    assert card_precision(*map(np.array, zip(*rows, strict=True)), alerts=2) == (1 / 2 + 2 / 2) / 2


def test_stability_index_of_a_shift_from_even_to_three_to_one():
    index = stability_index(np.array([50_000, 50_000]), np.array([75_000, 25_000]))
    assert index == pytest.approx(0.25 * np.log(3), rel=1e-3)


@pytest.mark.parametrize("reported_share", [1, 0.7])
def test_calibration_finds_the_true_odds_behind_sampled_and_missing_labels(reported_share):
    random = np.random.default_rng(0)
    margins = random.normal(0, 2, 200_000)
    is_fraud = random.random(len(margins)) < 1 / (1 + np.exp(6 - 1.5 * margins))
    is_reported = is_fraud & (random.random(len(margins)) < reported_share)
    kept = is_reported | (random.random(len(margins)) < 0.1)
    weights = np.where(is_reported, 1, 10.0)
    found = Calibration.fit(margins[kept], is_reported[kept], weights[kept], reported_share)
    assert found == pytest.approx((1.5, -6), rel=0.06)


def test_calibration_never_reverses_a_model_nor_runs_away():
    margins, weights = np.arange(40.0), np.ones(40)
    assert 0 < Calibration.fit(margins, margins < 10, weights, 1).slope < 0.01
    assert 0 < Calibration.fit(margins, margins > 29, weights, 0.8).slope < 10


def test_support_confidence_and_lift_of_a_common_point():
    # All twenty cards use merchant 0. Cards 0 to 4 use merchant 1, and card 5 only after its fraud.
    visits = [(1, card, 0) for card in range(20)] + [(1, card, 1) for card in (0, 0, 1, 2, 3, 4)]
    time, card, merchant = np.array([*visits, (9, 5, 1)]).T
    points = CardVisits(time, card, merchant).common_points(
        np.full(5, 5), np.array([0, 1, 2, 3, 5])
    )
    assert (points.merchant.tolist(), points.cards[0], points.victims[0]) == ([1], 5, 4)
    assert (points.support[0], points.confidence[0]) == (4 / 20, 4 / 5)
    assert points.lift[0] == pytest.approx((4 / 5) / (5 / 20))


def test_the_shop_beside_a_skimmer_is_not_suspected():
    # Merchant 1 is skimmed. Thirty of its forty victims also use merchant 2, with thirty others.
    customers = {0: range(1_000), 1: range(50), 2: [*range(30), *range(100, 130)]}
    visits = [(0, card, merchant) for merchant, cards in customers.items() for card in cards]
    points = CardVisits(*np.array(visits).T).common_points(np.ones(40), np.arange(40))
    assert points.merchant.tolist() == [1, 2]
    assert points.finding.tolist() == [Finding.SUSPECT, Finding.SHARES_VICTIMS]
