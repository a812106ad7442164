"""The Learn page: the list of lessons, and one lesson on a stage of its own."""

from contextlib import suppress
from pathlib import Path
from threading import Thread

import dash_mantine_components as dmc
from dash import ClientsideFunction, Input, State, clientside_callback

from ...core.errors import InputError, suggest
from ...core.vocabulary import Card
from ...fees.tariff import Tariff
from ...sim.lessons import exports
from ...sim.lessons.files import LESSONS, built_in_lessons, lesson_files, load_lesson
from ...sim.lessons.playing import play
from ...sim.lessons.settings import Lesson
from ...sim.lessons.story import Story
from ...sim.report.tables import minor_money
from .. import kit
from ..visit import Visit

# What the address can change, with the setting that each stands for.
CHANGES = {"amount": "purchase.amount", "card": "card.product", "plan": "fees.plan"}
LABELS = {"purchase.amount": "Amount", "card.product": "Card", "fees.plan": "Merchant's plan"}


def layout(visit: Visit) -> kit.Node:
    if "lesson" not in visit.query:
        return _index(visit)
    back = kit.link_button("All lessons", visit.address("/learn"))
    try:
        path = _find(visit.query["lesson"])
        lesson = load_lesson(path)
    except InputError as error:
        return [kit.header("Learn", None, back), kit.error(error.problems)]
    changes = {key: visit.query[name] for name, key in CHANGES.items() if name in visit.query}
    trouble = None
    try:
        with kit.labelled(LABELS):
            lesson = load_lesson(path, changes) if changes else lesson
    except InputError as error:
        causes = [problem.partition(" changed: ")[2] or problem for problem in error.problems]
        trouble = kit.element(".trouble", kit.error(causes, "The lesson is shown unchanged"))
    story = play(lesson)
    controls = _controls(lesson, visit.query.get("amount") if trouble else None)
    return exports.full_window(story, controls, downloads(story, path.stem), back, trouble)


def downloads(story: Story, name: str) -> kit.Node:
    return kit.element(
        ".downloads",
        kit.download("HTML", f"{name}.html", exports.to_page(story), "Save as one offline page"),
        kit.download("Mermaid", f"{name}.mmd", exports.to_mermaid(story), "Save as a diagram"),
        kit.copy_link(),
    )


def _index(visit: Visit) -> kit.Node:
    lead = (
        "Step through one payment and watch the messages and the money move. Each lesson is a"
        " small run of the real simulation, so you can change its amount, card or plan."
    )
    built_in = [
        _entry(visit, lesson.name, f"{number}. {lesson.title}", lesson.description)
        for number, lesson in enumerate(built_in_lessons(), 1)
    ]
    own = [_own_entry(visit, path) for path in lesson_files(Path())]
    note = (
        'A .toml file that begins extends = "purchase" is a lesson. Those in the folder where the'
        " dashboard started are listed here."
    )
    return [
        kit.header("Learn", lead),
        kit.element(".lessons", built_in),
        kit.section("Your own lessons", kit.element(".lessons", own), note=note),
    ]


def _own_entry(visit: Visit, path: Path) -> kit.Node:
    with suppress(InputError):
        lesson = load_lesson(path)
        return _entry(visit, path.name, lesson.title or lesson.name, path.name)
    return _entry(visit, path.name, path.name, "This file has a mistake. Open it to see where.")


def _entry(visit: Visit, key: str, title: str, description: str) -> kit.Node:
    words = [kit.element("h3", title), kit.element("p.note", description)]
    return kit.link(words, visit.address("/learn", lesson=key))


def _find(key: str) -> Path:
    """A browser's word is looked up in a listing, and is never a path."""
    known = {path.stem: path for path in LESSONS.glob("*.toml")}
    known |= {path.name: path for path in lesson_files(Path())}
    if key not in known:
        raise InputError(f'There is no lesson called "{key}". {suggest(key, sorted(known))}')
    return known[key]


def _controls(lesson: Lesson, refused_amount: str | None) -> kit.Node:
    cards = {card.slug: card.label.title() for card in Card}
    plans = {plan.name: plan.label for plan in Tariff(lesson.fees).plans if plan.currency == "USD"}
    amount = refused_amount or minor_money(lesson.purchase.amount_minor)
    return kit.element(
        ".changeable",
        dmc.TextInput(id="learn-amount", label="Amount", value=amount, debounce=True),
        kit.choice("learn-card", "Card", cards, lesson.card.product.slug),
        kit.choice("learn-plan", "Merchant's plan", plans, lesson.fees.plan or ""),
    )


def warm_up() -> None:
    """The fraud check is slow to load, and that can pass while a browser opens."""
    Thread(target=lambda: play(load_lesson(LESSONS / "fraud-block.toml")), daemon=True).start()


for _name in CHANGES:
    clientside_callback(
        ClientsideFunction("lessons", "change"),
        Input(f"learn-{_name}", "value"),
        State(f"learn-{_name}", "id"),
        prevent_initial_call=True,
    )
