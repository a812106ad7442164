"""Rows written one at a time and read back as columns."""

from dataclasses import dataclass, fields
from struct import Struct
from typing import Generic, TypeVar

import numpy as np

from ..core.columns import Array, Columns
from ..core.vocabulary import Term

Rows = TypeVar("Rows", bound=Columns)


class Log(Generic[Rows]):
    """Packs each row into bytes, which is quicker and smaller than keeping Python objects.

    `layout` has one `struct` letter for each field of `rows`.
    """

    def __init__(self, rows: type[Rows], layout: str) -> None:
        self._rows = rows
        self._names = [field.name for field in fields(rows)]
        # NumPy's own "q" is not quite its int64, and misses the fast paths of np.add.at.
        kinds = [np.int64 if letter == "q" else letter for letter in layout.replace(" ", "")]
        self._dtype = np.dtype(list(zip(self._names, kinds, strict=True)))
        self.pack = Struct("=" + layout).pack
        self.buffer = bytearray()

    def add(self, *row: float) -> None:
        self.buffer += self.pack(*row)

    def drain(self) -> Rows:
        packed, self.buffer = np.frombuffer(self.buffer, self._dtype), bytearray()
        return self._rows(*(packed[name].copy() for name in self._names))


class Happening(Term):
    """What can befall a message, beyond an authorization's ordinary trip there and back."""

    SENT = 0
    RECEIVED = 1
    LOST = 2
    REFUSED = 3
    DUPLICATE = 4
    TIMED_OUT = 5
    LATE = 6
    STOOD_IN = 7
    FAILED_OVER = 8
    APPLIED = 9
    IGNORED = 10


@dataclass
class Events(Columns):
    time: Array
    payment_id: Array
    actor: Array
    message: Array  # MessageType
    response: Array  # Response, or -1 for a request
    copy: Array
    happening: Array
