"""Made-up names for merchants, each with the code of its trade."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...core.columns import Array
from ...core.trades import TRADES
from ...core.vocabulary import Category

_FIRST = """Alder Amber Aspen Bay Birch Blue Briar Bright Cedar Clear Clover Copper Coral Crane
    Dune Elm Ember Fair Fern Flint Fox Gold Hazel Heron High Iron Ivy Lark Lime Maple Mill Mint Moss
    North Oak Pine Plum Quill Reed Robin Sage Sand Slate Snow Star Sun Wren Yew""".split()  # noqa: SIM905
_SECOND = """bank bend brook cove crest dale fall field ford gate glen grove haven hill lane leaf
    mere point ridge rock side vale view way""".split()  # noqa: SIM905


def draw_names(
    rng: np.random.Generator, category: Array, is_chain: Array, used: Sequence[str] = ()
) -> tuple[Array, Array]:
    """Each merchant's name, which no other has, and its MCC. A chain is of the usual trade."""
    stems = rng.permutation([first + second for first in _FIRST for second in _SECOND]).tolist()
    trades = [[*TRADES[each].items()] for each in Category]
    which, ending = rng.random((2, len(category)))
    names, codes, taken = [], [], Counter(used)
    for row, (kind, place) in enumerate(zip(category, which**2 * ~is_chain, strict=True)):
        mcc, words = trades[kind][int(place * len(trades[kind]))]
        endings = words.split("|")
        name = f"{stems[row % len(stems)]} {endings[int(ending[row] * len(endings))]}"
        taken[name] += 1
        names.append(name if taken[name] == 1 else f"{name} {taken[name]}")
        codes.append(mcc)
    return np.array(names, object), np.array(codes, np.int16)
