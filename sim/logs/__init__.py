"""A user's own log of payments, read into numbers that name nobody."""

from .log import Log, LogOptions, LogRows
from .reading import lend, open_log

__all__ = ["Log", "LogOptions", "LogRows", "lend", "open_log"]
