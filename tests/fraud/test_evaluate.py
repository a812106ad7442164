import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from fourparty.cli.main import main
from fourparty.core.errors import InputError
from fourparty.fraud import evaluate

START = pd.Timestamp("2026-03-01")
QUICK = {"models": ["logistic-regression"]}


def transactions(seed=0, count=4_000):
    """Four weeks in which frauds are large."""
    random = np.random.default_rng(seed)
    is_fraud = random.random(count) < 0.04
    seconds = np.sort(random.choice(28 * 86_400, count, replace=False))
    return pd.DataFrame(
        {
            "time": START + pd.to_timedelta(seconds, unit="s"),
            "card": random.integers(300, size=count),
            "merchant": random.integers(40, size=count),
            "amount": random.lognormal(3 + 2.5 * is_fraud, 0.7).round(2),
            "is_fraud": is_fraud.astype(int),
        }
    )


@pytest.fixture
def judge(tmp_path):
    def save_and_evaluate(frame, start="2026-03-08", csv=None, **options):
        file = tmp_path / ("data.parquet" if csv is None else "data.csv")
        frame.to_parquet(file) if csv is None else frame.to_csv(file, index=False, **csv)
        return evaluate(file, start, **options)

    return save_and_evaluate


def test_the_split_follows_the_handbooks_protocol(judge):
    frame = transactions()
    day = (frame.time - START).dt.days
    expected = []
    for today in range(21, 28):
        known = frame.card[(frame.is_fraud == 1) & day.between(7, today - 8)]
        expected += frame.index[(day == today) & ~frame.card.isin(known)].tolist()
    done = judge(frame)
    training = frame[day.between(7, 13)]
    assert (done.train.rows, done.train.frauds) == (len(training), training.is_fraud.sum())
    assert done.rows.tolist() == expected
    precision = average_precision_score(frame.is_fraud[expected], done.scores[0])
    assert done.results[0].average_precision == pytest.approx(precision)
    assert precision > 0.8


@pytest.mark.parametrize("delay_days", [7, 0])
def test_scrambling_the_future_moves_no_earlier_score(judge, delay_days):
    frame = transactions()
    cut = frame.time.searchsorted(START + pd.Timedelta(days=17 + delay_days))
    scrambled = frame.copy()
    scrambled.iloc[cut:, 1:] = transactions(seed=1).iloc[cut:, 1:] + np.array([7, 3, 0, 0])
    unknown = frame.time + pd.Timedelta(days=delay_days) >= frame.time[cut - 1]
    scrambled.loc[unknown, "is_fraud"] = 1 - scrambled.is_fraud[unknown]
    before, after = (judge(each, delay_days=delay_days) for each in (frame, scrambled))
    earlier = (before.rows < cut).sum()
    assert earlier > 200
    assert np.array_equal(before.scores[0, :earlier], after.scores[0, :earlier])


def test_labels_that_mean_nothing_cannot_be_predicted(judge):
    frame = transactions().assign(is_fraud=transactions(seed=5).is_fraud)
    assert judge(frame, delay_days=0, test_days=14).results[0].roc_auc < 0.62


def test_the_same_data_spelled_another_way_scores_the_same(judge):
    frame = transactions()
    order = np.random.default_rng(0).permutation(len(frame))
    other = pd.DataFrame(
        {
            "Fraud?": frame.is_fraud.map({0: "No", 1: "Yes"}),
            "TX_DATETIME": frame.time.dt.strftime("%d.%m.%Y %H:%M:%S"),
            "Kunde": np.where(frame.index % 2, "C ", "C\u00a0") + frame.card.astype(str),
            "Terminal ID": frame.merchant + 10**12,
            "Amount": -frame.amount,
        }
    ).iloc[order]
    clean = judge(frame, **QUICK)
    messy = judge(other, csv={"sep": ";", "decimal": ","}, columns={"Card": "kunde"}, **QUICK)
    assert np.array_equal(messy.scores[0, order[messy.rows].argsort()], clean.scores[0])


@pytest.mark.parametrize("csv", [None, {}])
def test_a_date_and_a_time_of_day_in_two_columns(judge, csv):
    frame = transactions()
    split = frame.assign(time=frame.time.dt.time, date=frame.time.dt.normalize())
    split = split.astype({"merchant": "category", "card": float, "is_fraud": bool})
    assert np.array_equal(judge(split, csv=csv, **QUICK).scores, judge(frame, **QUICK).scores)


def test_whichever_roles_the_file_has_are_used(judge):
    frame = transactions()
    bare = judge(frame[["time", "amount", "is_fraud"]], **QUICK).results[0]
    assert bare.average_precision > 0.8 and bare.card_precision_at_100 is None
    telling = frame.drop(columns="amount").assign(v1=-3.0 * frame.is_fraud)
    assert judge(telling, **QUICK).results[0].average_precision < 0.2
    assert judge(telling, features=["V1"], **QUICK).results[0].average_precision == 1
    online = telling.assign(channel=frame.is_fraud.map({1: "Online Transaction", 0: "chip"}))
    assert judge(online, **QUICK).results[0].average_precision == 1


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda f: f.drop(columns="is_fraud"), {}, "--column label=NAME. Its columns are: time,"),
        (lambda f: f.replace({"is_fraud": {1: -1}}), {}, '"-1" is not a label'),
        (lambda f: f.assign(amount=f.amount.mask(f.index == 5)), {}, 'row 7, column "amount"'),
        (lambda f: f.assign(time="soon"), {}, '"soon", not times'),
        (lambda f: f.assign(is_fraud=0), {}, "too little to learn from.*No row of the file is"),
        (lambda f: f.rename(columns={"time": "step"}), {}, "--time-unit 1h"),
        (lambda f: f, {"time_unit": "0s"}, "--time-unit: must be above 0"),
        (lambda f: f[:0], {}, "no rows"),
        (lambda f: f, {"start": "2025-01-01"}, "It runs from 2026-03-01 to 2026-03-28"),
        (lambda f: f, {"delay_days": 30}, "no rows to test on"),
        (lambda f: f, {"start": "03/08/2026"}, "day first or month first"),
        (lambda f: f, {"train_days": 0}, "--train-days"),
        (lambda f: f, {"columns": {"lable": "is_fraud"}}, 'Did you mean "label"'),
        (lambda f: f, {"columns": {"card": "pan"}}, 'no column "pan"'),
        (lambda f: f, {"features": ["is_fraud"]}, "label cannot be"),
        (lambda f: f, {"columns": {"label": "is_fraud", "amount": "IS_FRAUD"}}, "label cannot be"),
        (lambda f: f.assign(card=f.card % 2), {}, 'been blocked. The column "card" gives 2 cards'),
        (lambda f: f, {"test_days": "3 moons"}, "--test-days"),
        (lambda f: f, {"models": ["none"]}, "no scores"),
    ],
)
def test_bad_input_names_its_cause(judge, change, options, message):
    with pytest.raises(InputError, match=message):
        judge(change(transactions(count=600)), csv={}, **options)


def test_a_strange_category_neither_moves_nor_passes_for_one_of_ours(judge):
    def scores(categories):
        frame = transactions().assign(category=np.resize(categories, 4_000))
        return judge(frame, models=["rules"]).scores

    strange = [f"kind {number}" for number in range(19)]
    assert np.array_equal(scores(strange), scores(["retail"]))
    mixed = scores(["electronics", *strange])
    assert np.array_equal(mixed, scores(["electronics", *["retail"] * 19]))
    assert not np.array_equal(mixed, scores(strange))


def test_windows_take_any_duration_and_every_row_is_accounted_for(judge):
    frame = transactions()
    hours = (frame.time - START) / pd.Timedelta("1h")
    done = judge(frame, "2026-03-02 06:00", train_days=4.5, delay_days="90min", test_days="18h")
    known = frame.card[(frame.is_fraud == 1) & hours.between(30, 138)]
    in_test = hours.between(139.5, 157.5)
    assert done.train.rows == hours.between(30, 138).sum()
    assert done.rows.tolist() == frame.index[in_test & ~frame.card.isin(known)].tolist()
    assert vars(done.left_out) == {
        "before_training": (hours < 30).sum(),
        "in_delay": hours.between(138, 139.5).sum(),
        "blocked": (in_test & frame.card.isin(known)).sum(),
        "after_test": (hours > 157.5).sum(),
    }


def test_a_model_that_cannot_fork_on_so_few_rows_says_so(judge):
    frame = transactions(count=120).assign(is_fraud=lambda f: (f.index % 5 == 0).astype(int))
    boosting, linear = judge(frame, models=["gradient-boosting", "logistic-regression"]).results
    assert "could learn nothing" in boosting.untrained and linear.untrained is None


def test_with_no_start_the_test_ends_on_the_last_day(judge):
    done = judge(transactions(), None, train_days=5, **QUICK)
    assert (str(done.train.first_day), str(done.test.last_day)) == ("2026-03-10", "2026-03-28")


@pytest.mark.parametrize(
    ("names", "unit"),
    [
        (["step", "nameOrig", "nameDest", "amount", "isFraud"], "1h"),
        (["TransactionDT", "card1", "merchant", "TransactionAmt", "isFraud"], None),
    ],
)
def test_times_that_count_from_the_start_of_the_file(judge, names, unit):
    frame = transactions().assign(time=lambda f: f.time.dt.floor("h"))
    counted = frame.assign(time=(frame.time - START) // pd.Timedelta(unit or "1s"))
    done = judge(counted.set_axis(names, axis=1), None, csv={}, time_unit=unit, **QUICK)
    assert list(done.columns.values()) == names
    assert np.array_equal(done.rows, judge(frame, **QUICK).rows)


def test_a_pattern_names_many_features_but_never_the_label(judge):
    frame = transactions().assign(V1=1.0, V2=2.0).rename(columns={"is_fraud": "verdict"})
    done = judge(frame, features=["V*"], columns={"label": "Verdict"}, **QUICK)
    assert done.features == ["V1", "V2"]


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_the_command_prints_json_and_writes_scores(tmp_path, monkeypatch, capsys, kind):
    monkeypatch.chdir(tmp_path)
    frame = transactions().rename(columns={"is_fraud": "y"})
    frame.to_csv("data.csv", index=False)
    command = "fourparty fraud evaluate data.csv --train-start 2026-03-08 --column label=y --json"
    models = f"--model sklearn.naive_bayes:GaussianNB --model rules --scores scores.{kind}"
    monkeypatch.setattr(sys, "argv", f"{command} {models}".split())
    with pytest.raises(SystemExit, match="0"):
        main()
    document = json.loads(capsys.readouterr().out)
    scores = getattr(pd, f"read_{kind}")(f"scores.{kind}")
    expected = average_precision_score(frame.y[scores.row], scores.score)
    assert document["average_precision"] == pytest.approx(expected)
    assert [model["label"] for model in document["models"]] == ["Your model (GaussianNB)", "Rules"]
    assert {"roc_auc", "card_precision_at_100"} <= document.keys()
