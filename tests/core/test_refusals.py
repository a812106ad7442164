"""A refused setting is explained as it was typed, never as the code holds it."""

import re

import pytest

from fourparty.core.errors import InputError
from fourparty.core.settings import PROBLEM_LIMIT, all_keys
from fourparty.sim.scenario.files import override
from fourparty.sim.scenario.schema import Scenario

BAD = ["-1", "-1%", "-$1", "0", "1001%", "$9e9", "99999999999", "9999y", "", "x" * 999, True, [1]]
PYDANTIC = re.compile(r"validation|valid \w+|unable to parse|equal to|should|, not \.|\['|\{'")


def problems(key, value):
    try:
        Scenario.check(override({}, key, value))
    except InputError as error:
        return error.problems
    return []


@pytest.mark.parametrize(
    ("key", "value", "problem"),
    [
        ("rewards.earn_scale", "1001%", "1001% is over the limit of 1000%."),
        ("settlement.sponsor_rate", "11%", "11% is over the limit of 10%."),
        ("fraud.reported_share", "5%", "must be at least 10%, not 5%."),
        ("fraud.threshold", "0%", "must be more than 0%, not 0%."),
        ("duration", "11 years", "11 years is over the limit of 3650d."),
        ("duration", "5ms", "must be at least 1s, not 5ms."),
        ("incidents", [{}] * 1_001, "has 1,001 entries, which is over the limit of 1,000."),
        ("name", "x" * 101, "has 101 characters, which is over the limit of 100."),
        ("name", [1], "must be text in quotes, not a list."),
    ],
)
def test_limits_are_in_the_units_typed(key, value, problem):
    assert problems(key, value) == [f"{key}: {problem}"]


def test_no_setting_is_refused_in_pydantics_words():
    said = [text for key in all_keys(Scenario) for value in BAD for text in problems(key, value)]
    assert len(said) > 1_000
    assert [text for text in said if PYDANTIC.search(text)] == []


def test_a_flood_of_mistakes_is_cut_short():
    *shown, rest = problems("incidents", [1] * 100)
    assert (
        shown[0] == "incidents[1]: is a table of settings. Write [[incidents]] with its keys below."
    )
    assert rest == f"and {100 - PROBLEM_LIMIT} more. Mend these first."
