from functools import cache

import pytest

from fourparty.sim import lessons


@cache
def _told(name, *overrides):
    return lessons.play(lessons.load_lesson(name, overrides))


@pytest.fixture(scope="session")
def told():
    """`told("purchase", "purchase.amount=5")` is that lesson's story."""
    return _told
