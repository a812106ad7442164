"""Business days. A day is a count of days since 1970, and ends at the cut-off."""

import numpy as np

from ...core.columns import Array
from ...core.units import DAY


def day_of(time: Array, cutoff: float) -> Array:
    """The day whose cut-off is the first after each time."""
    return ((time - cutoff) // DAY).astype(np.int64) + 1


def business_days_after(day: int, count: int) -> int:
    """Banks move money from Monday to Friday. Holidays are not modelled."""
    return int(np.busday_offset(np.datetime64(day, "D"), count, roll="backward").astype(np.int64))
