import json
import math
import statistics
from decimal import Decimal

import pytest

from fourparty import sim
from fourparty.core.errors import InputError
from fourparty.sim.report.whatif import findings
from fourparty.sim.scenario.differences import differences
from fourparty.sim.whatif.comparisons import Side
from fourparty.sim.whatif.intervals import Verdict
from fourparty.sim.whatif.measures import MEASURES, PROFITS, read_row

CAP = {"fees.regulation": "us-debit-proposal"}


def compare(*sources, **options):
    return sim.compare(*sources, workers=1, **options)


def runs_made(comparison):
    return len(list((comparison.folder / "comparison-runs").glob("*.json")))


def test_a_scenario_against_itself_differs_by_exactly_zero():
    result = compare("tiny", changes={"name": "twin"}, runs=2)
    assert runs_made(result) == 4
    assert result.differences == []
    assert {change.verdict for change in result.changes.values()} == {Verdict.UNCHANGED}
    assert {change.estimate.mean for change in result.changes.values()} <= {0, None}
    assert "exactly the same" in findings.conclusion(result)


def test_a_change_of_fees_leaves_every_attempt_the_same():
    before, after = sim.run("tiny"), sim.run("tiny", overrides={"fees.regulation": "eu-caps"})
    attempts = ["time", "card_id", "merchant_id", "amount_minor", "channel", "response_code"]
    assert before.payments[attempts].equals(after.payments[attempts])
    assert before.payments.interchange_micro.sum() > after.payments.interchange_micro.sum()


def test_pairing_narrows_the_interval_and_the_parties_changes_sum_to_zero():
    result = compare("tiny", changes=CAP, runs=5)
    measure = MEASURES["interchange"]
    variances = [statistics.variance(side.values(measure)) for side in (result.a, result.b)]
    unpaired = 2.306 * math.sqrt(sum(variances) / 5)  # t for 8 degrees of freedom
    change = result.changes["interchange"]
    assert change.estimate.margin < unpaired / 5
    assert change.verdict is Verdict.LOWER
    assert abs(change.estimate.mean) < unpaired, "unpaired runs would have missed it"
    assert sum(result.changes[m.key].estimate.mean for m in PROFITS) == pytest.approx(0, abs=1e-6)
    assert result.differences == [("fees.regulation", "us", "us-debit-proposal")]


def test_findings_tell_an_effect_from_noise():
    def side(approvals, fees):
        pairs = enumerate(zip(approvals, fees, strict=True), 1)
        runs = [{"seed": seed, "approval_rate": a, "merchant_fees": f} for seed, (a, f) in pairs]
        return Side("side", {}, "1", {}, runs)

    a, b = side([0.95, 0.96, 0.97], [500, 900, 700]), side([0.97, 0.95, 0.97], [390, 800, 610])
    effect, noise, _ = findings.comparison_findings(sim.Comparison(a, b, None))
    # The differences are -110, -100 and -90, and 4.303 x 10 / sqrt(3) is 24.84.
    assert effect == (
        "Merchant fees: $100 lower in B ($600 against $700; 95% interval -$125 to -$75.16)."
    )
    assert noise == "Within noise, so either side may be the higher: approval rate."


def test_one_pair_cannot_tell_and_set_changes_both_sides():
    result = compare("tiny", changes=CAP, overrides=["duration=1d"])
    assert result.a.scenario["duration"] == result.b.scenario["duration"] == "1d"
    assert result.changes["interchange"].verdict is Verdict.UNTESTED
    assert "a single pair of runs cannot tell" in findings.conclusion(result)


def test_saved_runs_are_compared_as_they_are():
    first, second = sim.run("tiny", "first"), sim.run("tiny", "second", seed=2)
    result = compare("first", "second")
    fees = [Decimal(run.summary["fees"]["merchant_fees"]) for run in (first, second)]
    assert runs_made(result) == 0
    assert result.as_json()["measures"]["merchant_fees"]["change"] == fees[1] - fees[0]
    assert "different people" in findings.cautions(result)[0]
    assert compare("first", "second", runs=2).b.seeds == [1, 2]


def test_a_scenario_takes_the_seed_of_the_saved_run_that_it_meets():
    sim.run("tiny", "saved", seed=7)
    result = compare("tiny", "saved")
    assert (result.a.seeds, result.b.seeds, runs_made(result)) == ([7], [7], 1)
    assert {change.verdict for change in result.changes.values()} == {Verdict.UNCHANGED}


def test_a_run_with_its_owners_model_is_not_silently_made_again(folder):
    run = sim.run("tiny", "mine")
    run.summary["fraud"]["model"] = "own"
    (folder / "mine" / "summary.json").write_text(json.dumps(run.summary), encoding="utf-8")
    assert compare("tiny", "mine").differences == [("fraud.model", "none", "own")]
    with pytest.raises(InputError, match="model of your own"):
        compare("tiny", "mine", runs=2)


def test_the_total_cost_of_fraud_by_hand():
    run = sim.run("tiny")
    counts = {"approved": 4, "challenged": 30, "false_declines": 2, "abandoned_challenges": 5}
    run.summary["fraud"] |= counts | {"losses": {"total": "300.00"}}
    amounts = {"51": "999.00", "59": "80.00", "1A": "120.00"}
    run.summary["responses"] = [{"code": c, "lost_amount": a} for c, a in amounts.items()]
    # $300 + 4 x $25 + 30 x $0.10 + 7 x $5 + 10% of $200
    assert read_row(run.summary, run.scenario)["fraud_cost"] == Decimal("458.00")


def test_a_comparison_opens_from_the_home_folder_that_it_was_saved_in(folder, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    compare("tiny", changes=CAP, out="~/capped")
    assert sim.Comparison.open("~/capped").folder == folder / "capped"


def test_a_saved_comparison_opens_to_the_same_figures(read_results):
    result = compare("tiny", changes=CAP, runs=2)
    reopened = sim.Comparison.open(result.folder)
    assert reopened.as_json()["measures"] == result.as_json()["measures"]
    assert [(r["side"], r["seed"]) for r in read_results(result.folder)] == [
        *(("A", "1"), ("A", "2"), ("B", "1"), ("B", "2"))
    ]
    (result.folder / "comparison.json").write_text('{"a": 1}', encoding="utf-8")
    with pytest.raises(InputError, match="damaged"):
        sim.Comparison.open(result.folder)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "nothing to compare with"),
        ({"b": "nothing"}, "is no file"),
        ({"changes": ["seed=2"]}, "share their seeds"),
        ({"changes": ["fraud.rate"]}, '"fraud.rate" has no value'),
        ({"b": "tiny", "runs": 10**9}, "over the limit"),
        ({"b": "tiny", "seed": -1, "runs": 3}, "seed"),
        ({"b": "tiny", "scheduler": "x"}, "not both"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(options, message, folder):
    with pytest.raises(InputError, match=message):
        compare("tiny", **options)
    assert [path.name for path in folder.iterdir()] == ["tiny.toml"]


def test_the_command_prints_one_json_document(launch):
    process = launch("compare", "tiny", "--change", "fees.regulation=eu-caps", "--json")
    document = json.loads(process.communicate()[0])
    interchange = document["measures"]["interchange"]
    assert process.returncode == 0
    assert Decimal(interchange["b"]) - Decimal(interchange["a"]) == Decimal(interchange["change"])
    assert (interchange["low"], interchange["verdict"]) == (None, "cannot tell")


def test_a_setting_that_is_empty_on_one_side_and_absent_on_the_other_is_no_difference():
    assert differences({"shift": {"name": "", "add": "1%"}}, {}) == [("shift.add", "1%", None)]
