import tomllib

import pytest

from fourparty.core.errors import InputError
from fourparty.sim import Scenario, load_scenario
from fourparty.sim.scenario.files import built_in_scenarios, describe, scenario_text, write_starter

CLEAN = """name = "test"
duration = "30d"
[population]
cardholders = 2500
[fraud]
rate = "2.5%"
"""


@pytest.fixture
def save(tmp_path):
    def save(text, name="test.toml", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return save


def problems(*arguments, **options):
    with pytest.raises(InputError) as error:
        load_scenario(*arguments, **options)
    return error.value.problems


def test_a_few_lines_are_a_scenario(save):
    scenario = load_scenario(save(CLEAN))
    assert (scenario.duration, scenario.fraud.rate) == (2_592_000, 0.025)
    assert scenario.population.cardholders == 2500


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        ("# Café\n" + CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.upper().replace("TEST", "test"), "utf-8"),
        (CLEAN.replace("2.5%", "2,5 %").replace("30d", "30 days"), "utf-8"),
        (CLEAN.replace("2500", '"2,500"').replace("2.5%", "250bp"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(save, text, encoding):
    assert load_scenario(save(text, encoding=encoding)) == load_scenario(save(CLEAN, "clean.toml"))


def test_all_mistakes_come_together_with_their_fixes(save):
    path = save(
        'duraton = "3d"\ncardholders = 5\n[fraud]\nrate = 0.3\nmodel = "random-forrest"\n'
        '[[incidents]]\nactor = "isuer"\nduration = "1h"\ndown = true\n'
    )
    assert sorted(problem.removeprefix(f"{path}: ") for problem in problems(path)) == [
        'cardholders: unknown key. Did you mean "population.cardholders"?',
        'duraton: unknown key. Did you mean "duration"?',
        'fraud.model: "random-forrest" is not known. Did you mean "random-forest"?',
        'fraud.rate: 0.3 needs a percent sign. Did you mean "0.3%" or "30%"?',
        'incidents: there is no actor "isuer". Did you mean "issuer"?',
    ]


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (
            "seed = 1\nduration = 30d",
            'line 2: cannot read `duration = 30d`. Write it as duration = "30d"',
        ),
        ("name = “mine”", "straight quotes"),
        ("My scenario\nseed = 1", "# comment"),
        ("seed = 1\nseed = 2", "already set"),
        ("seed = 1\nSEED = 2", "set twice"),
        ('start = "01/02/2026"', "day first or month first"),
        ("fraud = 3", "Write [fraud]"),
        ('[incidents]\nactor = "pos"', "[[incidents]]"),
        ('[[incidents]]\nactor = "pos"\nduration = "1h"', "does nothing"),
        (
            '[[incidents]]\nactor = "pos"\nduration = "1h"\nstart = "40d"\ndown = true',
            "outside the run",
        ),
        ('extends = "skimmer"\nduration = "7d"', "fraud.waves: number 1 starts outside the run"),
        ('extends = "concept-drift"\nduration = "21d"', "fraud.changes: number 1 starts outside"),
        ('extends = "group-deal"\nduration = "1d"', "traffic.group_deals: number 1 starts outside"),
        ('[[traffic.surges]]\nstart = 2020-01-01\nduration = "1d"\nmultiplier = 2', "outside"),
        ('fees.shifts.x = { add = "1%", starts = 2030-01-01 }', "outside the run"),
        ('lifecycle.tip = "100%"', "over the limit"),
        ('fraud.skimming.noticed_after = "200d"', "over the limit"),
        ("population.cardholders = 1_000_000_000", "over the limit of 2,000,000"),
        ('population.cardholders = 2_000_000\nduration = "5y"', "limit of 500,000,000 payments"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested more than"),
        ("#" * 3_000_000, "over the limit of 2 MB"),
        ("format_version = 3", "Upgrade"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_file_and_the_fix(save, text, fix):
    path = save(text)
    (problem,) = problems(path)
    assert problem.startswith(f"{path}: ")
    assert fix in problem


def test_extends_merges_tables_and_finds_files_beside_the_child(save):
    save('extends = "issuer-outage"\nseed = 5\npopulation.merchants = 9', "team/base.toml")
    scenario = load_scenario(save('extends = "base.toml"\nseed = 6', "team/mine.toml"))
    assert (scenario.name, scenario.description, scenario.seed) == ("mine", "", 6)
    assert (scenario.population.cardholders, scenario.population.merchants) == (40_000, 9)


def test_a_file_may_extend_the_built_in_of_its_own_name(save):
    assert load_scenario(save('extends = "baseline"\nseed = 3', "baseline.toml")).seed == 3


def test_an_extends_loop_is_refused(save):
    save('extends = "a.toml"', "b.toml")
    assert "a.toml -> b.toml -> a.toml" in problems(save('extends = "b.toml"', "a.toml"))[0]


def test_set_reaches_tables_lists_and_switches():
    changes = ["Fraud.Rate=1 %", "incidents[1].duration=2h", "network.stand-in.enabled=false"]
    scenario = load_scenario("Issuer Outage", seed=9, overrides=changes)
    assert (scenario.seed, scenario.fraud.rate, scenario.incidents[0].duration) == (9, 0.01, 7200)
    assert scenario.incidents[0].down
    assert not scenario.network.stand_in.enabled


@pytest.mark.parametrize(
    ("change", "fix"),
    [("seed", "seed=VALUE"), ("incidents[2].slow=3", "list of 1"), ("incidents=[{", "bracket")],
)
def test_a_bad_set_is_explained(change, fix):
    assert fix in problems("issuer-outage", overrides=[change])[0]


@pytest.mark.parametrize(
    ("changes", "description"),
    [
        (["seed=4", "name=mine", "duration=300min"], built_in_scenarios()["issuer-outage"]),
        (
            ["incidents=[]", "duration=30d"],
            "Differs from the baseline in start and population.cardholders.",
        ),
        (["incidents=[]", "description=A quiet lunch"], "A quiet lunch"),
    ],
)
def test_a_description_lasts_only_as_long_as_its_settings(changes, description):
    assert describe(load_scenario("issuer-outage", overrides=changes)) == description


def test_an_edited_copy_does_not_borrow_the_originals_description(save):
    edited = scenario_text(load_scenario("issuer-outage")).replace("down = true", "down = false")
    copy = load_scenario(save(edited.replace("slow = 1.0", "slow = 2.0")))
    assert copy.description and describe(copy).startswith("Differs from the baseline")


def test_a_misspelt_name_gets_a_suggestion():
    assert 'Did you mean "baseline"?' in problems("basline")[0]


@pytest.mark.parametrize(("name", "question"), built_in_scenarios().items())
def test_a_built_in_asks_a_question_and_survives_being_written_out(name, question):
    scenario = load_scenario(name)
    assert "?" in question
    assert Scenario.check(tomllib.loads(scenario_text(scenario))) == scenario


def test_the_starter_is_valid_with_its_incident_and_is_never_overwritten(tmp_path, save):
    write_starter(path := tmp_path / "new.toml")
    head, _, incident = path.read_text(encoding="utf-8").partition("# [[incidents]]")
    assert load_scenario(save(f"{head}[[incidents]]{incident.replace('# ', '')}")).incidents[0].down
    with pytest.raises(InputError, match="already exists"):
        write_starter(path)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("duration=1 day, 2 hours and 30 minutes", "duration=1590min"),
        ("population.cardholders=1\N{NARROW NO-BREAK SPACE}500", "population.cardholders=1500"),
        ("fraud.model=“rules”", "fraud.model=rules"),
        ("fraud.challengers=[rules, svm]", 'fraud.challengers=["rules", "svm"]'),
    ],
)
def test_a_change_as_people_type_it(typed, clean):
    assert load_scenario(overrides=typed) == load_scenario(overrides=[clean])


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ('fraud_rate = "1%"', 'Did you mean "fraud.rate"?'),
        ('"fraud.rate" = "1%"', "without quotes"),
        ('[fraud]\nduration = "3d"', "above the first [table]"),
        ('[fraud]\nextends = "baseline"', "above the first [table]"),
        ("network.stand_in.enabled = False", "enabled = false."),
        ('network.stand_in.enabled = "nope"', "must be true or false"),
        ('extends = "C:\\Users\\me.toml"', "Write a path with /"),
    ],
)
def test_a_common_slip_gets_its_own_fix(save, text, fix):
    assert fix in problems(save(text))[0]
