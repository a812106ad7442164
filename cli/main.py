"""The `fourparty` command. Commands import what they need when called, so help is quick."""

import atexit
import gc
import io
import os
import signal
import sys

import typer

from ..core.errors import InputError
from . import scenarios
from .audit import audit
from .breakdown import breakdown
from .compare import compare
from .compare_fees import compare as compare_fees
from .dashboard import dashboard
from .dataset import dataset
from .economics import economics, margins, statement
from .evaluate import evaluate
from .output import complain
from .quote import quote
from .rates import plans, rules
from .run import run
from .sweep import sweep
from .trace import trace
from .validate import validate

OUT_OF_MEMORY = (
    "This machine ran out of memory. Close other programs, or ask for less: fewer"
    " population.cardholders, a shorter duration or a smaller file."
)

app = typer.Typer(
    help="Simulate a card payment network: actors, fees, rewards and fraud.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
fees = typer.Typer(help="Price one sale, or compare merchant plans.", no_args_is_help=True)
fraud = typer.Typer(help="Write labelled data, or judge a model on some.", no_args_is_help=True)

for command in (run, dashboard, compare, sweep, breakdown, trace, audit, validate):
    app.command()(command)
app.add_typer(scenarios.app, name="scenarios")

app.add_typer(fees, name="fees")
fees.command(context_settings={"ignore_unknown_options": True})(quote)  # -5 is a refund
fees.command("compare")(compare_fees)
for command in (plans, rules, economics, margins, statement):
    fees.command()(command)

app.add_typer(fraud, name="fraud")
for command in (dataset, evaluate):
    fraud.command()(command)


def main() -> None:
    """Exit with 0 when done, 1 for a failed run or audit, and 2 for bad input."""
    # The large libraries load, and the process ends, a third sooner with less garbage collection.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if sys.getfilesystemencoding() == "ascii":  # in which no accented name or path would work
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as after Ctrl-C
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console that lacks a symbol still prints
    try:
        app(windows_expand_args=False)  # --feature "V*" means columns, not files
    except InputError as error:
        complain(*error.problems)
        sys.exit(2)
    except MemoryError:
        complain(OUT_OF_MEMORY)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        complain(f"{place}{error.strerror or error}")
        sys.exit(1)
