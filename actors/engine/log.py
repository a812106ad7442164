"""Rows written one at a time and read back as columns."""

from struct import Struct

import numpy as np

from ...core.columns import Rows

# The `struct` letter and NumPy type of each Python type. Any other is a small code, as an enum is.
_PACKED: dict[object, tuple[str, type]] = {
    bool: ("?", np.bool_),
    int: ("q", np.int64),
    float: ("d", np.float64),
}


class Log:
    """Packs each row into bytes, which is quicker and smaller than keeping Python objects."""

    def __init__(self, **columns: object) -> None:
        packed = [_PACKED.get(kind, ("b", np.int8)) for kind in columns.values()]
        self._dtype = np.dtype(
            [(name, kind) for name, (_, kind) in zip(columns, packed, strict=True)]
        )
        self.pack = Struct("=" + "".join(letter for letter, _ in packed)).pack
        self.buffer = bytearray()

    def add(self, *row: float) -> None:
        self.buffer += self.pack(*row)

    def drain(self) -> Rows:
        packed, self.buffer = np.frombuffer(self.buffer, self._dtype), bytearray()
        return Rows(**{name: packed[name].copy() for name in self._dtype.names or ()})
