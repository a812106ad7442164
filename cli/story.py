"""A payment's story as the terminal prints it."""

from rich.console import RenderableType
from rich.padding import Padding

from ..actors.messages import iso8583 as iso
from ..sim.lessons.balances import changes, signed
from ..sim.lessons.story import Story
from ..sim.report.tables import Column, Table
from .output import console, grid


def print_story(story: Story, with_fields: bool) -> None:
    console.print(story.title, style="bold")
    if story.description:
        console.print(story.description)
    for number, step in enumerate(story.steps):
        if not number or step.stage != story.steps[number - 1].stage:
            console.print()
            console.rule(step.stage, align="left", style="dim")
        _print_step(story, number, with_fields)
    totals = [(party.name, story.total_minor(party)) for party in story.parties]
    _indented(grid(Table(None, [Column("Party"), Column("Ends with", signed)], totals)))

    for detail in story.details:
        console.print(f"\n{detail.title}", style="bold")
        _indented(detail.note)
        if detail.rows:
            _indented(grid(Table.of_text(detail.header, detail.rows)))
    for ask, answer in story.questions:
        console.print(f"\n{ask}", style="bold")
        _indented(answer)


def _print_step(story: Story, number: int, with_fields: bool) -> None:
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
            header = ["Field", "Name", "Value", "Meaning"]
            _indented(grid(Table.of_text(header, iso.describe(step.message))))
    for name, change_minor in changes(story, number):
        _indented(f"{signed(change_minor):>12}  {name}", "green" if change_minor > 0 else "red")


def _indented(content: RenderableType, style: str = "none") -> None:
    console.print(Padding(content, (0, 0, 0, 4), style=style, expand=False))
