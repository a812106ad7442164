"""A user's own log of payments, read into numbers that name nobody."""

from .log import LogOptions, LogRows, TrafficLog
from .reading import lend, open_log

__all__ = ["LogOptions", "LogRows", "TrafficLog", "lend", "open_log"]
