"""Numba, with its cache where one can be written and a word to the user when it must compile."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from numba import njit, typeof
from numba.core import event

# In compiled code the fields of a structured array's rows are attributes, which no type can say.
Records = Any
Record = Any

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PACKAGE = __name__.partition(".")[0]


def compiled(function: _Function) -> _Function:
    """The cache notices edits to the function's own file only, so keep its helpers there."""
    # NumPy's error model spares a check before each division.
    try:
        return cast(_Function, njit(cache=True, error_model="numpy")(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast(_Function, njit(error_model="numpy")(function))


def bind(function: Any, *fixed: Any, then: tuple[type, ...]) -> Callable[..., Any]:
    """A compiled function with its arrays filled in, to be called with numbers of these types.

    This skips Numba's look at the type of every argument, which costs more than a small call.
    """
    signature = tuple(map(typeof, (*fixed, *(kind() for kind in then))))
    return partial(function.compile(signature), *fixed)


class _Notice(event.Listener):
    """Numba calls this only when its cache has missed."""

    given = False

    def on_start(self, event: Any) -> None:
        if not self.given and event.data["dispatcher"].py_func.__module__.startswith(_PACKAGE):
            self.given = True
            logging.getLogger(_PACKAGE).warning(
                "Compiling the fraud routines. This takes some seconds, on the first run only."
            )

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Notice())
