"""An HTML element that can be written to a file or handed to Dash, so a page part exists once."""

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

# Text, an element, a Dash component (in the dashboard), None, or a list of these.
Node = Any

_HTML_NAMES = {"className": "class"}


@dataclass(frozen=True)
class Element:
    tag: str
    children: list[Node]
    attributes: dict[str, Any]

    def __str__(self) -> str:
        pairs = self.attributes.items()
        attributes = "".join(f' {_HTML_NAMES.get(k, k)}="{html.escape(str(v))}"' for k, v in pairs)
        return f"<{self.tag}{attributes}>{to_html(self.children)}</{self.tag}>"

    def to_plotly_json(self) -> dict[str, Any]:
        """What Dash sends to the browser for its own HTML components."""
        children = self.children[0] if len(self.children) == 1 else self.children
        props = {**self.attributes, "children": children}
        return {"namespace": "dash_html_components", "type": self.tag.title(), "props": props}


class Part:
    """Something that stands on a page as whatever it draws."""

    def draw(self) -> Node:
        raise NotImplementedError

    def to_plotly_json(self) -> dict[str, Any]:
        return self.draw().to_plotly_json()


def element(selector: str, *children: Node, **attributes: Any) -> Node:
    """`element("p.note.small", "Text", aria_live="polite")`. Text is always shown as typed."""
    tag, *classes = selector.split(".")
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    named["className"] = " ".join(filter(None, classes)) or None
    given = {name: value for name, value in named.items() if value is not None}
    return Element(tag or "div", list(_flatten(children)), given)


def to_html(node: Node) -> str:
    parts = _flatten([node])
    return "".join(str(p) if isinstance(p, Element) else html.escape(str(p)) for p in parts)


def _flatten(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node, list | tuple | Iterator):
            yield from _flatten(node)
        elif isinstance(node, Part):
            yield node.draw()
        elif node is not None and node != "":
            yield node
