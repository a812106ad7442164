"""The parts that pages and reports are made of. Their look is in assets/theme.css."""

import json
from collections.abc import Iterable
from typing import Any, Literal

from .charts import HEIGHT, Figure
from .elements import Node, element

Tone = Literal["", "good", "warning", "bad"]


def header(title: str, lead: Node = None, *actions: Node, context: Node = None) -> Node:
    """The top of a page: its name, what it answers, and what can be done there."""
    words = element("div", element("p.context", context), element("h1", title, tabIndex="-1"))
    return element("header.page-header", words, row(*actions), element("p.lead", lead))


def section(title: str, *children: Node, note: Node = None) -> Node:
    heading = element(".heading", element("h2", title), _note(note))
    return element("section.stack", heading, children)


def stack(*children: Node) -> Node:
    """One below another, evenly spaced."""
    return element(".stack", children)


def grid(*children: Node, shape: Literal["", "wide-left"] = "") -> Node:
    """Side by side, and one below another on a phone."""
    return element(f".grid.{shape}", children)


def row(*children: Node) -> Node:
    """Buttons or controls in a line that wraps."""
    return element(".row", children)


def card(title: str | None, *children: Node, note: Node = None, action: Node = None) -> Node:
    heading = element(".card-header", element("div", element("h3", title), _note(note)), action)
    return element("section.card", heading if title else None, children)


def headline(label: str, value: str, note: Node = None, tone: Tone = "") -> Node:
    """One figure that matters. Put several in `headlines`."""
    figure = element(f"dd.value.{tone}", value)
    return element(".headline", element("dt", label), figure, element("dd.note", note))


def headlines(*figures: Node) -> Node:
    return element("dl.headlines", figures)


def answer(*sentence: Node) -> Node:
    """The one sentence that a page exists to say."""
    return element("p.answer", sentence)


def sentences(items: Iterable[Node]) -> Node:
    return element("ul.sentences", [element("li", item) for item in items])


def facts(pairs: Iterable[tuple[str, Node]]) -> Node:
    """Names with their values."""
    return element("dl.facts", [(element("dt", k), element("dd", v)) for k, v in pairs])


def badge(text: str, tone: Tone = "") -> Node:
    return element(f"span.badge.{tone}", text)


def folded(title: str, *children: Node) -> Node:
    """Detail that opens on a click."""
    return element("details.folded", element("summary", title), stack(*children))


def notice(*children: Node, tone: Tone = "") -> Node:
    return element(f".notice.{tone}", children, role="alert" if tone == "bad" else None)


def error(problems: Iterable[str], title: str = "That did not work") -> Node:
    """Pass an `InputError`'s problems."""
    return notice(element("strong", title), [element("p", p) for p in problems], tone="bad")


def empty(title: str, advice: Node = None, *actions: Node) -> Node:
    """Stands where there is nothing to show, and says why."""
    return element(".empty", element("strong", title), _note(advice), row(*actions))


def plot(figure: Figure, description: str) -> Node:
    """A bare figure, which assets/charts.js draws. `chart` puts one in a card."""
    data = json.dumps(figure, separators=(",", ":"), allow_nan=False, default=_plain)
    content = {"data_figure": data, "data_height": figure["layout"].get("height", HEIGHT)}
    return element("figure.plot", role="img", aria_label=description, **content)


def chart(title: str, figure: Figure | None, note: Node = None, *, nothing: str = "") -> Node:
    """A figure under a title that says what it shows. With no figure, `nothing` says why."""
    if figure is None:
        return card(title, empty(nothing or "Nothing to show"))
    return card(title, plot(figure, title), note=note)


def download(label: str, file_name: str, text: str, description: str | None = None) -> Node:
    """A button that saves `text` as a file."""
    content = json.dumps(text)  # so that the page's parser leaves its line endings alone
    attributes = {"data_download": file_name, "data_text": content, "aria_label": description}
    return element("button.quiet-button", label, type="button", **attributes)


def _note(note: Node) -> Node:
    return None if note is None else element("p.note", note)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else float(value)
