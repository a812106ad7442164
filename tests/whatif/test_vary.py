import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourparty.core.errors import InputError
from fourparty.sim.whatif.sweeps import plan_points
from fourparty.sim.whatif.values import split_values


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("8,16,32", "8|16|32"),
        ("100,200,300", "100|200|300"),
        ("300,200,100", "300|200|100"),
        ("64,128,32", "64|128|32"),
        ("100,50,200", "100|50|200"),
        ("100,300,200,400", "100|300|200|400"),
        ("50,100,1,000", "50|100|1,000"),
        ("8, 16, 32,", "8|16|32"),
        ("10s,20s, 30 s", "10s|20s|30 s"),
        ("500ms,1s,1h 30m", "500ms|1s|1h 30m"),
        ("0,0.5%,1%", "0|0.5%|1%"),
        ("0,5%,10%", "0|5%|10%"),
        ("0,5 %; 1,5 %", "0,5 %|1,5 %"),
        ("0,5%, 1,5%", "0,5%|1,5%"),
        ("1,000,2,000,10,000", "1,000|2,000|10,000"),
        ("50,000,100,000", "50,000|100,000"),
        ("500,1,000", "500|1,000"),
        ("1,500, 2,500", "1,500|2,500"),
        ("$1,500,$2,500", "$1,500|$2,500"),
        ("0.001,0.010", "0.001|0.010"),
        ("none,rules", "none|rules"),
        ("2026-11-27,2026-12-01", "2026-11-27|2026-12-01"),
        ("Nov 27, 2026; Dec 1, 2026", "Nov 27, 2026|Dec 1, 2026"),
        ('["rules", "svm"],[]', '["rules", "svm"]|[]'),
        ('"a,b","c;d"', '"a,b"|"c;d"'),
    ],
)
def test_values_as_people_type_them(typed, values):
    assert split_values(typed) == values.split("|")


@pytest.mark.parametrize(
    "typed", ["1,500,2,500", "0,5%,1%", "0,5%,1,5%", "1,500,3,000", "750,1,500"]
)
def test_a_list_that_reads_two_ways_is_refused(typed):
    with pytest.raises(InputError, match="semicolon"):
        split_values(typed)


@settings(derandomize=True, database=None)
@given(st.sets(st.integers(0, 10**7), min_size=2, max_size=6).map(sorted))
def test_rising_numbers_come_back(numbers):
    for separator, spelling in ((",", "d"), (", ", ","), (";", ",")):
        values = [format(number, spelling) for number in numbers]
        assert split_values(separator.join(values)) == values


def test_the_grid_is_spelled_as_the_scenario_spells_it():
    points = plan_points("tiny", ["Population.Cardholders=1k;1,500", "pos.timeout=60 s,2s"], 2)
    assert [point.label for point in points] == [
        "population.cardholders = 1000, pos.timeout = 1min",
        "population.cardholders = 1000, pos.timeout = 2s",
        "population.cardholders = 1500, pos.timeout = 1min",
        "population.cardholders = 1500, pos.timeout = 2s",
    ]
    assert {tuple(s.seed for s in point.scenarios) for point in points} == {(1, 2)}


def test_an_item_of_a_list_can_be_varied_and_a_varied_key_beats_a_set_one():
    fixed = ['incidents=[{actor="issuer-1", duration="1h", down=true}]', "issuer.servers=9"]
    points = plan_points(
        "tiny", ["incidents[1].duration=1s,2s", "issuer.servers=3"], 1, None, fixed
    )
    scenarios = [point.scenarios[0] for point in points]
    assert [(s.incidents[0].duration, s.issuer.servers) for s in scenarios] == [(1, 3), (2, 3)]


@pytest.mark.parametrize(
    ("vary", "runs", "message"),
    [
        (["fraud.rate"], 1, "has no values"),
        (["fraud.rat=1%,2%"], 1, 'Did you mean "rate"'),
        (["issuer.servers=8 16 32"], 1, "is not a number"),
        (["fraud.rate=1%,2"], 1, "needs a percent sign"),
        (["pos.timeout=60s,1min"], 1, "comes up twice"),
        (["fraud.rate=1%", "Fraud.Rate=2%"], 1, "given twice"),
        (["seed=1,2"], 2, "cannot go with --runs"),
        (["fraud.rate=1%"], 0, "1 or more"),
        (["fraud.rate=1%,2%"], 5_001, "10,002 runs, which is over the limit of 10,000"),
        ({f"key{n}": range(1_000) for n in range(9)}, 1, "over the limit"),
    ],
)
def test_a_bad_grid_is_refused(vary, runs, message):
    with pytest.raises(InputError, match=message):
        plan_points("tiny", vary, runs)
