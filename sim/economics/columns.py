"""A saved table's columns of words, as the numbers that the engine uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.columns import Array


def positions(words: Any, names: Sequence[str]) -> Array:
    """An Arrow column of words as positions in `names`, or -1."""
    known = {name: position for position, name in enumerate(names)}
    pieces = [
        np.array([known.get(word, -1) for word in chunk.dictionary.to_pylist()], np.int16)[
            chunk.indices.to_numpy()
        ]
        for chunk in words.chunks
    ]
    return np.concatenate([np.zeros(0, np.int16), *pieces])
