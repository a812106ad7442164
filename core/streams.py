"""Randomness that a what-if cannot disturb.

A stream is named, so adding draws to one never shifts another. A keyed draw depends on its key
alone, so one more retry or decline changes nobody else's draws.
"""

from hashlib import blake2b
from typing import TypeVar

import numpy as np

from .columns import Array

_WORD = 2**64 - 1
_Bits = TypeVar("_Bits", int, Array)


def _digest(seed: int, names: tuple[str | int, ...]) -> int:
    text = "/".join(map(str, (seed, *names)))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def stream(seed: int, *names: str | int) -> np.random.Generator:
    """The generator with this name: the same on every machine and in every process."""
    return np.random.default_rng(_digest(seed, names))


def _mix(bits: _Bits) -> _Bits:
    """The SplitMix64 finalizer, for Python integers and uint64 arrays alike."""
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _WORD
    return bits ^ (bits >> 31)


class KeyedDraws:
    """Uniform draws in [0, 1) that depend only on a name, a key and an attempt number."""

    def __init__(self, seed: int, *names: str | int) -> None:
        self._salt = _digest(seed, names)

    def one(self, key: int, attempt: int = 0) -> float:
        return (_mix(_mix((key & _WORD) ^ self._salt) ^ attempt) >> 11) / 2**53

    def each(self, keys: Array, attempt: int = 0) -> Array:
        return (_mix(_mix(keys.astype(np.uint64) ^ self._salt) ^ attempt) >> 11) / 2**53
