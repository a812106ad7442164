"""Tree ensembles as one flat array, walked in Numba: a thousand times quicker for a single row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.columns import Array
from ..compiling import Records, bind, compiled

NODE = np.dtype(
    [
        ("value", "f8"),  # a leaf's output; above the leaves, the mean of those below
        ("threshold", "f4"),
        ("feature", "u4"),
        ("children", "u4", 2),  # at or below the threshold, then above; a leaf is its own child
    ]
)
LANES = 4  # trees walked side by side, so that the processor need not wait for each load
BLOCK = 64  # rows walked side by side, for the same reason


@dataclass
class Tree:
    """Columns by node, with the root first and every child after its parent."""

    feature: Array
    threshold: Array
    left: Array  # 0 or less for a leaf
    right: Array
    value: Array
    count: Array  # of training rows


class Forest:
    """The sum of some trees."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        nothing = Tree(*np.zeros((5, 1), int), count=np.ones(1))
        trees = [*trees, *[nothing] * (-len(trees) % LANES)]
        sizes = [len(tree.value) for tree in trees]
        self.roots = np.cumsum([0, *sizes[:-1]]).astype(np.uint32)
        self.nodes = np.concatenate([_nodes(*pair) for pair in zip(trees, self.roots, strict=True)])
        counts = np.concatenate([tree.count for tree in trees], dtype=float)
        self.depth = _average_upwards(self.nodes, counts)

    def by_row(self, features: Array) -> Callable[[int], float]:
        return bind(_walk, self.nodes, self.roots, self.depth, features, then=(int,))

    def each(self, features: Array) -> Array:
        return _walk_each(self.nodes, self.roots, self.depth, features)

    def pushes(self, features: Array) -> Array:
        """How far each feature moves each row's sum from the average, along the paths it takes."""
        return _pushes(self.nodes, self.roots, self.depth, features)


def _nodes(tree: Tree, root: int) -> Array:
    nodes = np.zeros(len(tree.value), NODE)
    is_leaf, own = tree.left <= 0, np.arange(len(nodes))
    # Rounded down, a threshold parts float32 features exactly as the float64 one does.
    nearest = tree.threshold.astype(np.float32)
    nodes["threshold"] = np.where(nearest > tree.threshold, np.nextafter(nearest, -np.inf), nearest)
    nodes["feature"] = np.where(is_leaf, 0, tree.feature)
    nodes["children"] = root + np.where(is_leaf, own, [tree.left, tree.right]).T
    nodes["value"] = tree.value
    return nodes


@compiled
def _average_upwards(nodes: Records, counts: Array) -> int:
    """Give each fork the mean of its leaves, and return the greatest depth."""
    heights = np.zeros(len(nodes), np.int64)
    for at in range(len(nodes) - 1, -1, -1):
        left, right = nodes[at].children[0], nodes[at].children[1]
        if left != at:
            total = nodes[left].value * counts[left] + nodes[right].value * counts[right]
            nodes[at].value = total / (counts[left] + counts[right])
            heights[at] = 1 + max(heights[left], heights[right])
    return heights.max()


@compiled
def _step(nodes: Records, at: int, features: Array, row: Any) -> int:
    node = nodes[at]
    return node.children[np.uint8(features[row, node.feature] > node.threshold)]


@compiled
def _walk(nodes: Records, roots: Array, depth: int, features: Array, row: int) -> float:
    total = 0.0
    for first in range(0, len(roots), LANES):
        a, b, c, d = roots[first], roots[first + 1], roots[first + 2], roots[first + 3]
        for _ in range(depth):  # the same count for every tree leaves no branch to mispredict
            a, b = _step(nodes, a, features, row), _step(nodes, b, features, row)
            c, d = _step(nodes, c, features, row), _step(nodes, d, features, row)
        total += nodes[a].value + nodes[b].value + nodes[c].value + nodes[d].value
    return total


@compiled
def _walk_each(nodes: Records, roots: Array, depth: int, features: Array) -> Array:
    totals = np.empty(len(features))
    for row in range(len(features)):
        totals[row] = _walk(nodes, roots, depth, features, row)
    return totals


@compiled
def _pushes(nodes: Records, roots: Array, depth: int, features: Array) -> Array:
    pushes = np.zeros_like(features)
    places = np.empty(BLOCK, np.uint32)
    for first in range(0, len(features), BLOCK):
        for root in roots:
            places[:] = root
            for _ in range(depth):
                for lane in range(min(BLOCK, len(features) - first)):
                    at, row = places[lane], np.uint32(first + lane)
                    child = places[lane] = _step(nodes, at, features, row)
                    pushes[row, nodes[at].feature] += nodes[child].value - nodes[at].value
    return pushes
