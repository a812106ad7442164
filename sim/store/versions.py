"""The software that makes a run. The same seed gives the same results only under the same."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

# NumPy draws the random numbers, and SciPy and scikit-learn fit the fraud models.
_DECISIVE = ("numpy", "scipy", "scikit-learn")
_LIBRARIES = (*_DECISIVE, "numba", "simpy", "pandas", "pyarrow")


@cache
def installed() -> Mapping[str, Any]:
    """As a run's summary records them."""
    libraries = {name: version(name) for name in _LIBRARIES}
    return {"fourparty_version": version("fourparty"), "library_versions": libraries}


def made_with(record: Mapping[str, Any]) -> str:
    """The versions in a summary that can change its results, as in "fourparty 1.0, numpy 2.4"."""
    libraries = record["library_versions"]
    known = [f"{name} {libraries[name]}" for name in _DECISIVE if name in libraries]
    return ", ".join([f"fourparty {record['fourparty_version']}", *known])
