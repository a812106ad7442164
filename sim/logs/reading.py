"""Opening a log: choosing its reader, settling its times, and noticing if it has changed."""

import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core import formats
from ...core.errors import InputError
from ...core.settings import slug
from ...core.tables import TableFile
from ...core.tables.questions import OpenQuestionsError, UnaskedError
from ...core.tables.table import FILE_LIMIT_BYTES
from ...core.text import read_bytes
from ...core.units import DAY, HOUR, MINUTE, WEEK, YEAR
from ...fees.exports.layouts import known_layouts
from ...fraud.labelled.columns import proposed_columns
from .exports import not_of_exports, read_export
from .log import LogOptions, TrafficLog
from .roles import LOG_ROLES, OF_ATTEMPTS
from .tables import read_table

MOST_CARDS = 1_000_000
MOST_MERCHANTS = 200_000
LONGEST_LOG = 3_650 * DAY
_OUR_ERA = 946_684_800, 4_102_444_800  # the years from 2000 to 2099
_USUAL_START = 1_780_272_000  # Monday 1 June 2026
_OPENING_HOURS = 8 * HOUR, 21 * HOUR
_LARGEST_BURST = 200  # more rows than this at one moment were not really made at once
_KEPT = 2

_read: dict[str, TrafficLog] = {}  # by digest and options
_lent: dict[str, TrafficLog] = {}


def open_log(options: LogOptions) -> TrafficLog:
    """The file is read once, and checked against its digest each time."""
    if options.digest and (log := _lent.get(_key(options.digest, options))):
        return log
    assert options.file
    try:
        data = read_bytes(options.file, FILE_LIMIT_BYTES)
    except InputError as error:
        raise error.within("traffic.file") from None
    digest = hashlib.sha256(data).hexdigest()
    if options.digest not in (None, digest):
        raise InputError(
            "has changed since this scenario was made from it. Put the earlier file back or, to"
            " replay it as it is now, name it again with --set traffic.file=FILE.",
            source=options.file,
        )
    if (key := _key(digest, options)) not in _read:
        for old in list(_read)[: 1 - _KEPT]:
            del _read[old]
        _read[key] = log = _in_scenario_terms(data, options.file, options)
        log.name, log.digest = options.file.name, digest
    return _read[key]


def lend(log: TrafficLog, options: LogOptions) -> None:
    """Have a log stand for its file in this process, which may be a worker that has no files."""
    _lent.clear()
    _lent[_key(log.digest, options)] = log


def _key(digest: str, options: LogOptions) -> str:
    how = options.columns, options.answers, options.day_first, options.time_unit, options.encoding
    return json.dumps([digest, *how], sort_keys=True)


def _in_scenario_terms(data: bytes, file: Path, options: LogOptions) -> TrafficLog:
    """The readers' advice is in the options of other commands, which here are keys."""
    try:
        table = TableFile(data, file, encoding=options.encoding)
        return replace(_settled(_parse(table, options), file), all_columns=table.names)
    except InputError as error:
        problems = [*map(_as_keys, error.problems)]
        if isinstance(error, OpenQuestionsError | UnaskedError):
            error.problems, error.args = problems, ("\n".join(problems),)
            raise
        raise InputError(*problems) from None


def _as_keys(advice: str) -> str:
    for option, setting in [
        (r"^--column:", "traffic.columns:"),
        (r"--column (\"?)", r"--set \1traffic.columns."),
        (r"--answer ([\"']?)", r"--set \1traffic.answers."),
        (r"--day-first or --month-first", "--set traffic.day_first=true or false"),
        (r"--time-unit ", "--set traffic.time_unit="),
        (r"--encoding ", "--set traffic.encoding="),
    ]:
        advice = re.sub(option, setting, advice)
    return advice


def _parse(table: TableFile, options: LogOptions) -> TrafficLog:
    layouts = known_layouts()
    is_an_export = layouts.recognise(table).name != layouts.layouts[-1].name
    marks = ("label", LOG_ROLES["label"]), ("approved", OF_ATTEMPTS)
    is_of_attempts = any(proposed_columns(table, *mark, table.names) for mark in marks)
    is_of_attempts |= bool({*map(slug, options.columns)} & {"label", "approved"})
    if (
        options.time_unit
        or not_of_exports(options.columns)
        or (is_of_attempts and not is_an_export)
    ):
        if options.answers:
            raise InputError("raises no question. Remove traffic.answers.", source=table.source)
        return read_table(table, options)
    return read_export(table, options)


def _settled(log: TrafficLog, file: Path) -> TrafficLog:
    rows = log.rows
    unanswerable = (rows.amount_minor == 0) & (rows.answer > 0)
    log.skipped["A failed check of a card, for no amount"] = int(unanswerable.sum())
    if not len(rows := rows.take(~unanswerable)):
        why = "; ".join(f"{reason.lower()} ({n:,})" for reason, n in log.skipped.items() if n)
        raise InputError(f"has no card payment to replay. It holds: {why}.", source=file)
    log.rows = rows = rows.take(rows.time.argsort(kind="stable"))
    if rows.time[-1] - rows.time[0] >= LONGEST_LOG - 2 * DAY:
        first, last = formats.date(rows.time[0]), formats.date(rows.time[-1])
        raise InputError(
            f"runs from {first} to {last}, over the limit of {LONGEST_LOG / YEAR:.0f} years."
            " Correct any mistyped year, or cut the log.",
            source=file,
        )
    _settle_times(log)
    if (rows.card < 0).any():
        rows.card[:] = np.arange(len(rows))
        log.assumed.append("It does not tell cards apart, so each row is on a new one.")
    for role, most in ("card", MOST_CARDS), ("merchant", MOST_MERCHANTS):
        if getattr(rows, role).max() >= most:
            getattr(rows, role)[:] %= most
            log.assumed.append(f"Beyond {most:,} {role}s, the first ones are used again.")
    if not log.has_answers:
        log.assumed.append("It shows no declines, so issuers approve every row.")
    if log.refunded_share is None:
        log.assumed.append("It shows no refunds, so they are drawn at the usual rates.")
    else:
        share = formats.percent(log.refunded_share)
        log.assumed.append(f"Refunds are drawn at its own rate, {share} of sales.")
    return log


def _settle_times(log: TrafficLog) -> None:
    time = log.rows.time
    if not _OUR_ERA[0] <= time[0] <= time[-1] < _OUR_ERA[1]:
        time += (_USUAL_START - time[0] + WEEK - 1) // WEEK * WEEK
        log.assumed.append(
            f"Its times are no dates of ours, so it begins on {formats.date(time[0])}."
        )
    _, first, group, size = np.unique(time, True, True, True)
    place = (np.arange(len(time)) - first[group] + 0.5) / size[group]
    if not (time % DAY).any():
        time += _OPENING_HOURS[0] + place * (_OPENING_HOURS[1] - _OPENING_HOURS[0])
        log.has_hours = False
        log.assumed.append(
            "It has no times of day, so each day's rows are spread from 8:00 to 21:00."
        )
    elif size.max() > _LARGEST_BURST:
        step = next((step for step in (HOUR, MINUTE) if not (time % step).any()), 1)
        time += place * min(step, np.diff(time[first]).min(initial=step))
        log.assumed.append(f"Rows that share a time are spread over {formats.duration(step)}.")
