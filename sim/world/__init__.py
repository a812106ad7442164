"""The world of a scenario: who lives in it, and what they and the fraudsters set out to buy.

It is drawn, or read from a log, before any actor has its say. So a change of fees, defence or
capacity leaves the same people making the same purchases.
"""

from ..scenario.schema import Scenario
from .drawn import World
from .replayed import ReplayedWorld

__all__ = ["AnyWorld", "ReplayedWorld", "World", "world_of"]

AnyWorld = World | ReplayedWorld


def world_of(scenario: Scenario) -> AnyWorld:
    return ReplayedWorld(scenario) if scenario.traffic.file else World(scenario)
