"""`fourparty trace`: one payment, step by step."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType
from rich.padding import Padding

from ..core.errors import InputError
from ..core.files import write_whole
from .output import JsonOption, console, grid, messages, print_json

if TYPE_CHECKING:
    from ..sim.lessons.story import Story


def trace(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[LESSON | RUN_DIR]", help="A lesson's name or file, or a run."),
    ] = None,
    payment_id: Annotated[str | None, typer.Argument(help="Which payment of the run.")] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="As in purchase.amount=250."),
    ] = None,
    fields: Annotated[bool, typer.Option("--fields", help="Decode each message.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Save it as one offline page.")
    ] = None,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print a Mermaid diagram.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Follow a lesson, or any payment of a run. With no argument, list the lessons."""
    if mermaid and as_json:
        raise InputError("--mermaid and --json both print. Give one of them.")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html {html}: give a name that ends in .html.")
    if source is None:
        if overrides or fields or html or mermaid:
            raise InputError("Name a lesson first, as in: fourparty trace purchase")
        _list_lessons(as_json)
        return

    from ..sim import lessons

    story = _story(source, payment_id, overrides or [])
    if html:
        html = html.expanduser()
        write_whole(html, lessons.to_page(story).encode())
        messages.print(f"Saved {html}", soft_wrap=True)
    if as_json:
        print_json(lessons.to_json(story))
    elif mermaid:
        print(lessons.to_mermaid(story), end="")
    elif not html:
        _print_story(story, fields)


def _story(source: str, payment_id: str | None, overrides: list[str]) -> "Story":
    from ..sim import lessons
    from ..sim.scenario.files import built_in_scenarios
    from ..sim.store.reader import is_run
    from ..sim.store.run import Run

    if payment_id is None:
        if is_run(Path(source)):
            raise InputError(f"Add a payment's id, as in: fourparty trace {source} 0")
        if source in built_in_scenarios():
            raise InputError(
                f"{source} is a scenario. Run it, and then trace one of its payments:"
                f" fourparty run {source} --out {source}, then fourparty trace {source} 0"
            )
        lesson = lessons.load_lesson(source, overrides)  # mistakes show before slow imports
        return lessons.play(lesson)
    if overrides:
        raise InputError("--set changes a lesson. A finished run cannot be changed.")
    from ..sim.lessons.records import parse_id

    return lessons.tell(Run(source), parse_id(payment_id))


def _list_lessons(as_json: bool) -> None:
    from ..sim.lessons import built_in_lessons

    listed = built_in_lessons()
    if as_json:
        keys = {"name", "title", "description"}
        print_json({"lessons": [lesson.model_dump(include=keys) for lesson in listed]})
        return
    console.print(_table(["Lesson", "Asks"], [[each.name, each.description] for each in listed]))
    console.print("\nFollow one: fourparty trace purchase")


def _print_story(story: "Story", with_fields: bool) -> None:
    from ..sim.lessons.balances import signed

    console.print(story.title, style="bold")
    if story.description:
        console.print(story.description)
    for number, step in enumerate(story.steps):
        if not number or step.stage != story.steps[number - 1].stage:
            console.print()
            console.rule(step.stage, align="left", style="dim")
        _print_step(story, number, with_fields)
    totals = [[party.name, signed(story.total_minor(party))] for party in story.parties]
    _indented(_table(["Party", "Ends with"], totals, ends_in_figure=True))

    for detail in story.details:
        console.print(f"\n{detail.title}", style="bold")
        _indented(detail.note)
        if detail.rows:
            _indented(_table(detail.header, detail.rows))
    for ask, answer in story.questions:
        console.print(f"\n{ask}", style="bold")
        _indented(answer)


def _print_step(story: "Story", number: int, with_fields: bool) -> None:
    from ..actors.messages import iso8583 as iso
    from ..sim.lessons.balances import changes, signed

    step = story.steps[number]
    route = " → ".join(map(story.name_of, dict.fromkeys(step.ends)))
    console.print(f"\n{number + 1:>2}. {step.title}", style="bold")
    if not step.is_ending:
        place = story.attempt_label(step), step.clock, route, step.kind
        _indented(" · ".join(filter(None, place)), "dim")
    _indented(step.text)
    if step.message:
        console.print(f"    {iso.encode_masked(step.message)}", style="cyan", soft_wrap=True)
        if with_fields:
            rows = [list(field) for field in iso.describe(step.message)]
            _indented(_table(["Field", "Name", "Value", "Meaning"], rows))
    for name, change_minor in changes(story, number):
        _indented(f"{signed(change_minor):>12}  {name}", "green" if change_minor > 0 else "red")


def _indented(content: RenderableType, style: str = "none") -> None:
    console.print(Padding(content, (0, 0, 0, 4), style=style, expand=False))


def _table(
    header: list[str], rows: list[list[str]], ends_in_figure: bool = False
) -> RenderableType:
    from ..sim.report.tables import Column, Table

    columns = [Column(title, numeric=ends_in_figure and title == header[-1]) for title in header]
    return grid(Table(None, columns, rows))
