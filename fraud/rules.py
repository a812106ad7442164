"""A scorecard of the kind that analysts write by hand. It needs no training and no history."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.units import DAY, HOUR
from .features import FEATURES, NEVER, POSITIONS, TINY_AMOUNT, Unit
from .trees import Forest, Tree


class Condition(NamedTuple):
    feature: str
    is_above: bool
    threshold: float

    def __str__(self) -> str:
        _, unit, label = FEATURES[POSITIONS[self.feature]]
        if unit is Unit.YES_NO:
            return f"{label}: {unit.spell(self.is_above)}"
        if unit is Unit.SECONDS and self.threshold > NEVER / 2:
            return f"{label}: {'never' if self.is_above else 'it has happened'}"
        return f"{label}: {'over' if self.is_above else 'at most'} {unit.spell(self.threshold)}"


def above(feature: str, threshold: float = 0) -> Condition:
    return Condition(feature, True, threshold)


def at_most(feature: str, threshold: float) -> Condition:
    return Condition(feature, False, threshold)


@dataclass
class Rule:
    points: float  # log-odds, added when every condition holds
    conditions: list[Condition]  # the last is given as the reason


STARTING_POINTS = -7.5
RULES = [
    Rule(1.5, [above("amount", 250)]),
    Rule(1.5, [above("amount", 1_000)]),
    Rule(1.0, [above("card_amount_ratio", 4)]),
    Rule(1.0, [at_most("hour", 5)]),
    Rule(1.0, [above("category_electronics")]),
    Rule(1.5, [above("distance_km", 500)]),
    Rule(2.0, [above("card_new_merchant"), above("distance_km", 100), above("channel_swipe")]),
    Rule(2.0, [at_most("card_since_till", 2 * HOUR), above("card_jump_km", 300)]),
    Rule(1.5, [above("card_attempts_hour", 1.5)]),
    Rule(2.0, [above("channel_online"), at_most("amount", TINY_AMOUNT)]),
    Rule(1.5, [above("amount", 50), at_most("card_since_tiny", DAY)]),
    Rule(2.0, [above("card_new_device")]),
    Rule(2.5, [above("device_cards_day", 1.5)]),
    Rule(3.0, [above("device_frauds")]),
]


def scorecard(rules: list[Rule]) -> Forest:
    return Forest([_tree(rule) for rule in [Rule(STARTING_POINTS, []), *rules]])


def _tree(rule: Rule) -> Tree:
    """A chain of tests. Each is followed by the leaf for failing it; the last leaf scores."""
    nodes = []
    for feature, is_above, threshold in rule.conditions:
        failed, passed = len(nodes) + 1, len(nodes) + 2
        children = (failed, passed) if is_above else (passed, failed)
        nodes += [(POSITIONS[feature], threshold, *children, 0, 1), (0, 0, 0, 0, 0, 1)]
    nodes.append((0, 0, 0, 0, rule.points, 0))  # with no rows, a rule is measured from not firing
    return Tree(*map(np.array, zip(*nodes, strict=True)))


def read_tree(tree: Forest) -> list[Rule]:
    """One rule for each leaf of a single tree, with the leaf's value as its points."""
    rules = []
    paths: list[tuple[int, dict[tuple[str, bool], Condition]]] = [(0, {})]
    while paths:
        at, path = paths.pop()
        value, threshold, feature, children = tree.nodes[at].item()
        if children[0] == at:
            rules.append(Rule(value, list(path.values())))
            continue
        for is_above, child in zip((False, True), children, strict=True):
            test = Condition(FEATURES[feature].name, is_above, threshold)
            paths.append((child, {**path, test[:2]: test}))  # a later test is the tighter one
    return rules
