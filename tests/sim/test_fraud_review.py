import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from fourparty.core.errors import InputError
from fourparty.fraud.metrics import Confusion, stability_by_chance, stability_index
from fourparty.sim.fraud_review import review_fraud
from fourparty.sim.fraud_review.explanation import Unscored, explain_score


@pytest.fixture(scope="module")
def review(small_run):
    return review_fraud(small_run)


@pytest.fixture(scope="module")
def scored(small_run):
    return small_run.payments.dropna(subset="fraud_score")


def test_the_matrix_is_the_summarys_and_the_periods_add_up_to_it(small_run, review):
    count = review.verdicts.count
    assert vars(count) == small_run.summary["fraud"]["confusion"]
    assert sum((period.count for period in review.periods), Confusion()) == count
    assert sum(band.attempts for band in review.bands) == count.total


def test_a_cut_off_is_priced_by_the_scenarios_costs(review, scored):
    cut_off = next(each for each in review.cut_offs if each.threshold == 0.1)
    missed = scored.amount_minor[scored.is_fraud & (scored.fraud_score < 0.1)]
    wronged = scored.amount_minor[~scored.is_fraud & (scored.fraud_score >= 0.1)]
    assert (cut_off.count.fn, cut_off.value_minor.fp) == (len(missed), wronged.sum())
    assert cut_off.missed_cost_minor == (missed + 2_500).sum()
    assert cut_off.false_decline_cost_minor == round((wronged / 10 + 500).sum())


def test_a_fraud_that_passes_its_challenge_is_flagged_but_not_stopped(small_run, review, scored):
    payments = small_run.payments
    sequels = payments[payments.authenticated & payments.fraud_score.isna()]
    is_challenged = scored.decision == "challenge"
    passed = is_challenged & scored.retried & scored.purchase_id.isin(sequels.purchase_id)
    stopped = (scored.decision != "approve") & ~passed
    missed = scored.amount_minor[scored.is_fraud & ~stopped]
    wronged = scored.amount_minor[~scored.is_fraud & stopped]
    expected = (missed + 2_500).sum() + round((wronged / 10 + 500).sum()) + 10 * is_challenged.sum()
    assert review.in_force.cost_minor == expected
    assert review.in_force.count.tp < review.verdicts.count.tp
    assert stopped[review.examples["Largest fraud stopped"]]
    found = explain_score(small_run, review.examples["Largest fraud to pass a challenge"])
    assert found.answers[0].response_code == "1A" and found.answers[1].authenticated
    sequel = explain_score(small_run, found.answers[1].payment_id)
    assert sequel.unscored is Unscored.PASSED_CHALLENGE


def test_chance_raises_no_drift_alarm_and_a_real_shift_does():
    random, shares = np.random.default_rng(0), [0.9, 0.08, 0.015, 0.004, 0.001, 0]

    def alarms(rows, later_shares):
        pairs = (random.multinomial(rows, each, 400) for each in (shares, later_shares))
        return np.mean(
            [stability_index(*p) > stability_by_chance(*p) for p in zip(*pairs, strict=True)]
        )

    assert max(alarms(rows, shares) for rows in (20, 300, 10_000)) <= 0.05
    assert alarms(1_000, [0.75, 0.2, 0.04, 0.009, 0.001, 0]) > 0.95
    assert stability_index(np.array([500, 0, 0]), np.array([3, 0, 0])) == 0


def test_recall_by_attack(review, scored):
    frauds = scored[scored.is_fraud]
    expected = (frauds.decision != "approve").groupby(frauds.fraud_type).mean().to_dict()
    assert {attack.kind.slug: attack.count.sensitivity for attack in review.attacks} == expected


def test_the_leaderboard_judges_every_model_on_the_same_attempts(small_run, review, scored):
    both = scored.merge(small_run.table("scores"), on="payment_id", validate="1:1")
    assert len(both) == len(scored) and len(review.leaderboard) == 5
    for standing in review.leaderboard:
        scores = both["fraud_score" if standing.is_live else standing.name]
        expected = average_precision_score(both.is_fraud, scores)
        assert standing.average_precision == pytest.approx(expected, abs=1e-4)


def test_one_payment_is_explained(small_run, scored):
    worst = scored.loc[scored.fraud_score.idxmax()]
    found = explain_score(small_run, int(worst.payment_id))
    assert (found.score, found.amount_minor) == (worst.fraud_score, worst.amount_minor)
    assert str(found.reasons[0]).endswith("(raised the score)") and "Rules" in found.challengers


def test_an_unscored_or_unknown_payment(small_run):
    unscored = small_run.payments.payment_id[small_run.payments.fraud_score.isna()].iloc[0]
    found = explain_score(small_run, int(unscored))
    assert (found.score, found.decision, found.reasons) == (None, None, [])
    assert found.answers[0].response_code == small_run.payments.response_code[unscored]
    with pytest.raises(InputError, match="There is no payment"):
        explain_score(small_run, 10**30)
