"""A scorecard of the kind that analysts write by hand. It needs no training and no history."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.units import DAY, HOUR
from .features.catalogue import FEATURES, NEVER, POSITIONS, TINY_AMOUNT, FeatureUnit
from .models.trees import Forest, Tree


class Clause(NamedTuple):
    feature: str
    is_above: bool
    threshold: float

    def __str__(self) -> str:
        _, unit, label = FEATURES[POSITIONS[self.feature]]
        if unit is FeatureUnit.YES_NO:
            return f"{label}: {unit.spell(self.is_above)}"
        if unit is FeatureUnit.SECONDS and self.threshold > NEVER / 2:
            return f"{label}: {'never' if self.is_above else 'it has happened'}"
        return f"{label}: {'over' if self.is_above else 'at most'} {unit.spell(self.threshold)}"


def above(feature: str, threshold: float = 0) -> Clause:
    return Clause(feature, True, threshold)


def at_most(feature: str, threshold: float) -> Clause:
    return Clause(feature, False, threshold)


@dataclass
class ScorecardRule:
    points: float  # log-odds, added when every condition holds
    conditions: list[Clause]  # the last is given as the reason


STARTING_POINTS = -7.5
RULES = [
    ScorecardRule(1.5, [above("amount", 250)]),
    ScorecardRule(1.5, [above("amount", 1_000)]),
    ScorecardRule(1.0, [above("card_amount_ratio", 4)]),
    ScorecardRule(1.0, [at_most("hour", 5)]),
    ScorecardRule(1.0, [above("category_electronics")]),
    ScorecardRule(1.5, [above("distance_km", 500)]),
    ScorecardRule(
        2.0, [above("card_new_merchant"), above("distance_km", 100), above("channel_swipe")]
    ),
    ScorecardRule(2.0, [at_most("card_since_till", 2 * HOUR), above("card_jump_km", 300)]),
    ScorecardRule(1.5, [above("card_attempts_hour", 1.5)]),
    ScorecardRule(2.0, [above("channel_online"), at_most("amount", TINY_AMOUNT)]),
    ScorecardRule(1.5, [above("amount", 50), at_most("card_since_tiny", DAY)]),
    ScorecardRule(2.0, [above("card_new_device")]),
    ScorecardRule(2.5, [above("device_cards_day", 1.5)]),
    ScorecardRule(3.0, [above("device_frauds")]),
]


def scorecard(rules: list[ScorecardRule]) -> Forest:
    return Forest([_tree(rule) for rule in [ScorecardRule(STARTING_POINTS, []), *rules]])


def _tree(rule: ScorecardRule) -> Tree:
    """A chain of tests. Each is followed by the leaf for failing it; the last leaf scores."""
    nodes = []
    for feature, is_above, threshold in rule.conditions:
        failed, passed = len(nodes) + 1, len(nodes) + 2
        children = (failed, passed) if is_above else (passed, failed)
        nodes += [(POSITIONS[feature], threshold, *children, 0, 1), (0, 0, 0, 0, 0, 1)]
    nodes.append((0, 0, 0, 0, rule.points, 0))  # with no rows, a rule is measured from not firing
    return Tree(*map(np.array, zip(*nodes, strict=True)))


def read_tree(tree: Forest) -> list[ScorecardRule]:
    """One rule for each leaf of a single tree, with the leaf's value as its points."""
    rules = []
    paths: list[tuple[int, dict[tuple[str, bool], Clause]]] = [(0, {})]
    while paths:
        at, path = paths.pop()
        value, threshold, feature, children = tree.nodes[at].item()
        if children[0] == at:
            rules.append(ScorecardRule(value, list(path.values())))
            continue
        for is_above, child in zip((False, True), children, strict=True):
            test = Clause(FEATURES[feature].name, is_above, threshold)
            paths.append((child, {**path, test[:2]: test}))  # a later test is the tighter one
    return rules
