"""Progress on standard error, which leaves standard output to the result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .output import messages


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Yields `report(doing, done)`. Where there is no terminal, each new stage prints one line."""
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    live = messages.is_terminal
    bar = progress.Progress(
        *columns, console=messages, transient=True, refresh_per_second=4, disable=not live
    )
    task = bar.add_task("", total=1)

    def report(doing: str, done: float) -> None:
        if not live and done < 1 and doing != bar.tasks[0].description:
            messages.print(f"{doing}...")
        bar.update(task, description=doing, completed=done)

    with bar:
        yield report
