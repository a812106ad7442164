"""`fourparty trace`: one payment, step by step."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError
from ..core.files import write_whole
from .output import JsonOption, messages, print_json, show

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
        from .story import print_story

        print_story(story, fields)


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
    from ..sim.report.tables import Table

    listed = built_in_lessons()
    if as_json:
        keys = {"name", "title", "description"}
        print_json({"lessons": [lesson.model_dump(include=keys) for lesson in listed]})
        return
    table = Table.of_text(["Lesson", "Asks"], [(each.name, each.description) for each in listed])
    show(table, "\nFollow one: fourparty trace purchase")
