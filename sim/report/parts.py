"""The parts that pages and reports are made of. Their look is in assets/theme.css."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ...core.tables import write_csv
from . import formats
from .charts import HEIGHT, Figure
from .elements import Node, element

Tone = Literal["", "good", "warning", "bad"]


def header(title: str, lead: Node = None, *actions: Node, context: Node = None) -> Node:
    """The top of a page: its name, what it answers, and what can be done there."""
    words = element("div", element("p.context", context), element("h1", title, tabIndex="-1"))
    return element("header.page-header", words, row(*actions), element("p.lead", lead))


def section(title: str, *children: Node, note: Node = None) -> Node:
    return element(
        "section.stack", element(".heading", element("h2", title), _note(note)), children
    )


def stack(*children: Node) -> Node:
    """One below another, evenly spaced."""
    return element(".stack", children)


def grid(*children: Node, shape: Literal["", "wide-left", "wide-right"] = "") -> Node:
    """Side by side, and one below another on a phone. `wide-right` suits a form and its answer."""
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


@dataclass(frozen=True)
class Column:
    """`spell` formats a cell for the page, as text or as a part. The CSV has the plain value."""

    title: str
    spell: Any = formats.text
    numeric: bool | None = None  # aligned right; unset, any column that is not text

    @property
    def alignment(self) -> str:
        is_text = self.spell in (formats.text, formats.words)
        return "numeric" if (not is_text if self.numeric is None else self.numeric) else ""


def table(
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Any]],
    note: Node = None,
    *,
    nothing: str = "",
    total: bool = False,
    highlight: int | None = None,
) -> Node:
    """A card with a table and its download. With `total`, the last row is set off as a sum."""
    rows = list(rows)
    if not rows:
        return card(title, empty(nothing or "Nothing to show"))
    body = bare_table(columns, rows, total=total, highlight=highlight)
    return card(title, body, note=note, action=csv_button(title, [c.title for c in columns], rows))


def bare_table(
    columns: Sequence[Column],
    rows: Iterable[Sequence[Any]],
    *,
    total: bool = False,
    highlight: int | None = None,
) -> Node:
    def cell(column: Column, value: Any) -> Node:
        content = column.spell(value)
        is_long = isinstance(value, str) and len(value) > 22
        return element(f"td.{column.alignment}.{'long' * is_long}", content)

    def line(number: int, values: Sequence[Any]) -> Node:
        cells = [cell(column, value) for column, value in zip(columns, values, strict=True)]
        return element("tr.highlight" if number == highlight else "tr", cells)

    head = element("tr", [element(f"th.{c.alignment}", c.title, scope="col") for c in columns])
    body = element("tbody", [line(number, values) for number, values in enumerate(rows)])
    whole = element("table.with-total" if total else "table", element("thead", head), body)
    return element(".scroller", whole, tabIndex="0")


def csv_button(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Node:
    cells = ([None if formats.is_missing(cell) else cell for cell in row] for row in rows)
    text = write_csv(header, cells).decode("utf-8")
    return download("CSV", formats.file_name(title, "csv"), text, f"Download {title} as CSV")


def download(label: str, file_name: str, text: str, description: str | None = None) -> Node:
    """A button that saves `text` as a file."""
    content = json.dumps(text)  # so that the page's parser leaves its line endings alone
    attributes = {"data_download": file_name, "data_text": content, "aria_label": description}
    return element("button.quiet-button", label, type="button", **attributes)


def _note(note: Node) -> Node:
    return None if note is None else element("p.note", note)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else float(value)
