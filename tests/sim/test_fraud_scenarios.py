"""Each fraud scenario gives the answer to the question that it opens with."""

from sklearn.metrics import average_precision_score

from fourparty.fraud.common_points import CardVisits
from fourparty.sim import run

QUICK = {"fraud.challengers": []}


def test_the_model_stops_most_card_tests_and_the_purchases_that_would_follow(tmp_path):
    def attack(model):
        settings = QUICK | {"fraud.model": model, "duration": "10d"}
        payments = run("card-testing-attack", tmp_path / model, overrides=settings).payments
        rows = payments[payments.fraud_type == "card-testing"]
        tests = rows[rows.amount_minor <= 200]
        return tests[tests.merchant_id == tests.merchant_id.mode()[0]], rows.cleared_minor.sum()

    open_tests, open_loss = attack("none")
    tests, loss = attack("gradient-boosting")
    assert len(open_tests) > 1_500 and 0.5 < open_tests.approved.mean() < 0.7
    assert tests.approved.mean() < 0.2 and loss < 0.2 * open_loss


def test_the_defrauded_cards_lead_back_to_the_pump(tmp_path):
    result = run("skimmer", tmp_path / "run", overrides={"fraud.model": "none", "duration": "22d"})
    rows = result.payments.assign(time=result.payments.time.astype("int64") / 1e6)
    genuine, frauds = rows[~rows.is_fraud], rows[rows.is_fraud]
    visits = CardVisits(*(genuine[name].to_numpy() for name in ("time", "card_id", "merchant_id")))
    points = visits.common_points(frauds.time.to_numpy(), frauds.card_id.to_numpy())
    customers = genuine[genuine.merchant_id == points.merchant[0]]
    assert set(customers.category) == {"fuel"} and points.lift[0] > 3
    assert frauds.card_id[frauds.fraud_type == "skimming"].isin(customers.card_id).mean() > 0.7


def test_a_frozen_model_decays_and_a_retrained_one_recovers(tmp_path):
    def first_and_last_fortnight(**fraud):
        smaller = {"population.cardholders": 1_500, "fraud": {"rate": "3%", **fraud}}
        result = run("concept-drift", tmp_path / "run", overrides=smaller | QUICK)
        rows = result.payments.dropna(subset="fraud_score")
        day = (rows.time - rows.time.iloc[0]).dt.days
        periods = rows[day < 14], rows[day >= 70]
        return [average_precision_score(period.is_fraud, period.fraud_score) for period in periods]

    before, frozen = first_and_last_fortnight(retrain_every=0)
    _, retrained = first_and_last_fortnight()
    assert frozen < 0.5 * before
    # The new fraud is harder in itself, so not all of the fall can be won back.
    assert retrained - frozen > 0.5 * (before - frozen)
