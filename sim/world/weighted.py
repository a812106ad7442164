"""Weighted draws, many at a time."""

import numpy as np

from ...core.columns import Array

_MARGIN = 1e-9  # keeps rounding from pushing a draw into the next group
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # its fraction, in 64 bits


class WeightedDraws:
    """Picks positions in proportion to their weights, within groups of neighbouring positions."""

    def __init__(self, weights: Array, group: Array | None = None) -> None:
        group = np.zeros(len(weights), int) if group is None else group
        weights = weights + 1e-30  # a group with no weight at all shares its draws evenly
        self.chances = weights / np.bincount(group, weights)[group]
        self._edges = self.chances.cumsum()

    def pick(self, uniform: Array, group: Array | int = 0) -> Array:
        return self._edges.searchsorted(group + uniform.clip(_MARGIN, 1 - _MARGIN))


def evenly(turn: Array, start: Array | float) -> Array:
    """Uniform draws by steps of the golden ratio. Any run of turns covers 0 to 1 evenly."""
    return (turn.astype(np.uint64) * _GOLDEN_RATIO / 2.0**64 + start) % 1
