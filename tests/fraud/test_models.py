import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    IsolationForest,
)
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, LocalOutlierFactor
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

from fourparty.core.errors import InputError
from fourparty.core.vocabulary import Decision
from fourparty.fraud.costs import LeastCost
from fourparty.fraud.features.catalogue import FEATURES, POSITIONS
from fourparty.fraud.metrics import Ranking
from fourparty.fraud.models.calibration import sigmoid
from fourparty.fraud.models.copies import quick_copy
from fourparty.fraud.models.estimators import NearestNeighbours, fresh, recipe
from fourparty.fraud.models.examples import Examples
from fourparty.fraud.models.fitting import fitted_scorer
from fourparty.fraud.models.margins import margins
from fourparty.fraud.models.own_model import check_estimator, load_model
from fourparty.fraud.models.reasons import reason_columns
from fourparty.fraud.models.training import train
from fourparty.fraud.models.trees import Forest
from fourparty.fraud.rules import read_tree
from fourparty.fraud.settings import DefenceSettings, Model

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

LEARNERS = [model for model in Model if model.learns]
AMOUNT, DISTANCE = POSITIONS["amount"], POSITIONS["distance_km"]


def examples(seed, count=1_200):
    """Frauds are larger and farther away. Three features are noise, and the rest are constant."""
    random = np.random.default_rng(seed)
    is_fraud = random.random(count) < 0.08
    features = np.zeros((count, len(FEATURES)), np.float32)
    features[:, 4:7] = random.random((count, 3))
    for column in AMOUNT, DISTANCE:
        features[:, column] = random.lognormal(3.5 + 2.5 * is_fraud, 1)
    return Examples(features, np.arange(count), is_fraud, np.ones(count, bool), np.ones(count))


PAST, FUTURE = examples(1), examples(2)


def fitted(estimator):
    return fresh(estimator, 0).fit(PAST.features, PAST.is_fraud.astype(int))


@pytest.mark.parametrize("model", list(Model)[1:], ids=lambda model: model.slug)
def test_every_model_ranks_well_and_is_calibrated(model):
    scores = train(model, PAST, seed=1).scores(FUTURE.features)
    assert Ranking.of(FUTURE.is_fraud, scores).roc_auc > 0.8
    assert scores.mean() == pytest.approx(FUTURE.is_fraud.mean(), rel=0.4)


def copied(estimator, rows):
    copy = quick_copy(estimator, PAST.features)
    return copy.each(rows) if isinstance(copy, Forest) else copy(rows)


@pytest.mark.parametrize("model", LEARNERS, ids=lambda model: model.slug)
def test_each_model_scores_one_row_as_its_estimator_does(model):
    estimator, rows = fresh(recipe(model)[0], 0), FUTURE.features[:50]
    scorer = fitted_scorer(estimator, PAST, PAST.features[:200])
    expected = pytest.approx(margins(estimator, rows), abs=2e-3)
    assert list(map(scorer.by_row(rows), range(50))) == expected
    assert copied(estimator, rows) == expected


def test_our_nearest_neighbours_are_scikit_learns():
    ours, theirs = fitted(NearestNeighbours()), fitted(KNeighborsClassifier(9, weights="distance"))
    rows = FUTURE.features
    assert ours.predict_proba(rows) == pytest.approx(theirs.predict_proba(rows), abs=1e-4)


@pytest.mark.parametrize(
    ("estimator", "tolerance"),
    [
        (recipe(Model.GRADIENT_BOOSTING)[0], 1e-12),
        (recipe(Model.ADABOOST)[0], 1e-12),
        (HistGradientBoostingClassifier(max_iter=10), 1e-12),
        (GradientBoostingClassifier(n_estimators=10), 1e-12),
        # Votes are smoothed.
        (ExtraTreesClassifier(10, class_weight="balanced"), 1e-4),
        (make_pipeline(StandardScaler(), MinMaxScaler(), ExtraTreesClassifier(10)), 1e-4),
    ],
)
def test_compiled_trees_equal_predict_proba(estimator, tolerance):
    estimator = fitted(estimator)
    rows = np.concatenate([PAST.features, FUTURE.features])  # the past lies on the bins' edges
    expected = estimator.predict_proba(rows)[:, 1]
    assert sigmoid(copied(estimator, rows)) == pytest.approx(expected, abs=tolerance)


def blank_if_huge(rows):
    return np.where(rows > PAST.features.max(), np.float32("nan"), rows)


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), MLPClassifier(4, "tanh", max_iter=20)),
        make_pipeline("passthrough", GradientBoostingClassifier(n_estimators=3, init="zero")),
        GradientBoostingClassifier(n_estimators=3, loss="exponential"),
        KNeighborsClassifier(1, metric="manhattan"),
        make_pipeline(FunctionTransformer(blank_if_huge), ExtraTreesClassifier(5)),
        make_pipeline(
            FunctionTransformer(blank_if_huge), HistGradientBoostingClassifier(max_iter=5)
        ),
        make_pipeline(StandardScaler(), LogisticRegression()).set_output(transform="pandas"),
        make_pipeline(StandardScaler(), LinearSVC(fit_intercept=False)),
        IsolationForest(n_estimators=5, max_features=0.5),
        GaussianNB(),
    ],
)
def test_a_users_model_is_itself_on_rows_unlike_any_it_trained_on(estimator):
    estimator, rows = fresh(estimator, 0), FUTURE.features.copy()
    rows[::7, AMOUNT] = 1e6
    scorer = fitted_scorer(estimator, PAST, PAST.features[:200], "Mine")
    assert scorer.each(rows) == pytest.approx(margins(estimator, rows), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("last", [LogisticRegression(), KNeighborsClassifier()])
@pytest.mark.parametrize("scaler", [StandardScaler(copy=False), MinMaxScaler(copy=False)])
def test_a_model_that_writes_on_its_input_spoils_nothing(scaler, last):
    past, rows = examples(1), FUTURE.features.copy()
    trained = train(make_pipeline(scaler, last), past, 1)
    assert trained.by_row(rows)(0) == pytest.approx(trained.scores(rows)[0], rel=1e-4)
    assert np.array_equal(past.features, PAST.features) and np.array_equal(rows, FUTURE.features)


class Wrapper:
    def __init__(self, sign):
        self.sign = sign

    def fit(self, features, labels):
        self.forest = IsolationForest(n_estimators=20, random_state=0).fit(features)

    def decision_function(self, features):
        return self.sign * self.forest.decision_function(features)


FOREST = IsolationForest(n_estimators=20)


@pytest.mark.parametrize(
    "detector",
    [
        make_pipeline(StandardScaler(), FOREST),
        make_pipeline(StandardScaler(), make_pipeline(OneClassSVM(nu=0.3))),
        GridSearchCV(make_pipeline(FOREST), {}, scoring=lambda *_: 0, cv=2),
        LocalOutlierFactor(200, novelty=True),
        GaussianMixture(),
        Wrapper(1),
        Wrapper(-1),
    ],
)
def test_an_outlier_detector_is_scored_the_right_way_up(detector):
    scores = train(check_estimator(detector, "mine"), PAST, 1).scores(FUTURE.features)
    assert Ranking.of(FUTURE.is_fraud, scores).roc_auc > 0.7


@pytest.mark.parametrize(
    ("answer", "message"), [(lambda: np.nan, "not a finite number"), (lambda: 1 / 0, "ZeroDiv")]
)
def test_a_model_that_fails_on_a_later_row_is_reported_plainly(answer, message):
    class Fragile(BaseEstimator):
        def fit(self, features, labels):
            return self

        def decision_function(self, features):
            return [answer() if amount > 1e8 else amount for amount in features[:, AMOUNT]]

    with pytest.raises(InputError, match=rf"Your model \(Fragile\) .*{message}"):
        train(Fragile(), PAST, 1).scores(FUTURE.features * 1e9)


def test_isolation_forest_ranks_without_labels():
    blind = Examples(**vars(PAST) | {"is_fraud": np.zeros(len(PAST), bool)})
    first, second = (
        train(Model.ISOLATION_FOREST, e, 1).scores(FUTURE.features) for e in (PAST, blind)
    )
    assert np.array_equal(first.argsort(kind="stable"), second.argsort(kind="stable"))


def test_with_no_fraud_to_learn_from_nothing_is_suspect():
    scores = train(Model.GRADIENT_BOOSTING, PAST.take(~PAST.is_fraud), 1).scores(FUTURE.features)
    assert scores.min() == scores.max() < 0.001


def test_an_unseeded_estimator_gives_the_same_scores_twice():
    first, second = (train(ExtraTreesClassifier(5), PAST, 1) for _ in range(2))
    assert np.array_equal(first.scores(FUTURE.features), second.scores(FUTURE.features))


def test_cluster_numbers_do_not_pass_for_scores():
    with pytest.raises(InputError, match="cluster numbers"):
        train(make_pipeline(StandardScaler(), KMeans(2)), PAST, 1)


def test_a_broken_estimator_is_reported_plainly():
    class Broken(BaseEstimator):
        def fit(self, features, labels):
            raise KeyError("amount")

    with pytest.raises(InputError, match=r"Your model \(Broken\) failed: KeyError"):
        train(Broken(), PAST, 1)


@pytest.mark.parametrize("model", [Model.GRADIENT_BOOSTING, Model.LOGISTIC_REGRESSION])
def test_pushes_add_up_to_the_margin_and_name_what_matters(model):
    trained, rows = train(model, PAST, 1), FUTURE.features
    rest = trained.scorer.each(rows) - trained.scorer.pushes(rows).sum(axis=1)
    assert rest.std() < 1e-3
    worst = rows[[trained.scores(rows).argmax()]]
    reasons = {name: column[0] for name, column in reason_columns(trained, worst).items()}
    assert {reasons["reason_1"], reasons["reason_2"]} == {AMOUNT, DISTANCE}
    assert reasons["reason_1_value"] == worst[0, reasons["reason_1"]]
    assert reasons["reason_1_share"] >= reasons["reason_2_share"] > 0


def test_a_tree_reads_as_rules():
    features = np.zeros((4, len(FEATURES)), np.float32)
    features[:, AMOUNT] = 10, 30, 170, 230
    tree = DecisionTreeClassifier().fit(features, [0, 0, 1, 1])
    rules = {str(*rule.conditions): rule.points for rule in read_tree(quick_copy(tree, features))}
    assert rules == {"Amount: over $100.00": 1, "Amount: at most $100.00": 0}


def policy(**settings):
    return LeastCost(
        DefenceSettings.check(settings), abandon_challenge=0.2, thief_passes_challenge=0.1
    )


def test_the_policy_takes_the_cheapest_action():
    # At $100 a miss costs $125 and a false decline $15. A decline breaks even at 15/140,
    # a challenge at 3.10/115.50, and the decline overtakes the challenge at 11.90/24.50.
    actions = [policy().decide(score, 10_000, True) for score in (0.026, 0.027, 0.48, 0.49)]
    assert actions == [Decision.APPROVE, Decision.CHALLENGE, Decision.CHALLENGE, Decision.DECLINE]
    in_person = [policy().decide(score, 10_000, False) for score in (0.107, 0.108)]
    assert in_person == [Decision.APPROVE, Decision.DECLINE]


def test_a_plain_threshold_declines_and_never_challenges():
    actions = [policy(threshold="30%").decide(score, 10_000, True) for score in (0.29, 0.3)]
    assert actions == [Decision.APPROVE, Decision.DECLINE]


@pytest.mark.parametrize("seed", range(20))
def test_scores_that_skip_the_policy_would_all_be_approved(seed):
    missed, wronged, share = np.random.default_rng(seed).choice([0, 1, 50], 3)
    ours = policy(
        missed_fraud_cost=f"${missed}",
        false_decline_cost=f"${wronged}",
        false_decline_share=f"{share}%",
    )
    score = min(ours.approve_below, 1) * 0.999
    assert {ours.decide(score, 10**power, True) for power in range(9)} == {Decision.APPROVE}


def test_a_model_is_loaded_from_a_name_a_module_or_a_file(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "from sklearn.linear_model import LogisticRegression\n"
        "model = LogisticRegression(C=2)\n"
        "def make(): return LogisticRegression(C=3)\n",
        encoding="utf-8",
    )
    assert load_model("Random Forest") is Model.RANDOM_FOREST
    assert isinstance(load_model("sklearn.linear_model:LogisticRegression"), LogisticRegression)
    assert (load_model(f"{file}:model").C, load_model(f"{file}:make").C) == (2, 3)


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("model = 1", "mine.py:modle", 'Did you mean "model"'),
        ("model = 1", "mine.py:model", "not a classifier"),
        ("\nmodel = 1 / 0", "mine.py:model", "line 2: .*ZeroDivisionError"),
        ("model = (", "mine.py:model", "SyntaxError"),
        ("", "mine.py", "mine.py:model"),
        ("", "other.py:model", "is not a file"),
        ("", "no_such_module:model", "No module named"),
        ("", "gradient-bosting", 'Did you mean "gradient-boosting"'),
    ],
)
def test_a_model_that_cannot_be_loaded_says_why(tmp_path, monkeypatch, source, name, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_model(name)


def test_a_scenario_cannot_name_code():
    with pytest.raises(InputError, match="is not known"):
        DefenceSettings.check({"model": "os:getcwd"})


@pytest.mark.parametrize("model", list(Model)[1:], ids=lambda model: model.slug)
@pytest.mark.parametrize("size", [1, 1e9])
def test_the_least_that_can_be_learned_from_gives_probabilities(model, size):
    rows = np.concatenate([np.flatnonzero(PAST.is_fraud)[:2], np.flatnonzero(~PAST.is_fraud)[:10]])
    few = PAST.take(rows)
    few.features *= size
    scores = train(model, few, 1, reported_share=0.85).scores(FUTURE.features[:50])
    assert ((scores >= 0) & (scores <= 1)).all()
