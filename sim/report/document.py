"""Page parts as one HTML file that needs no network and no fourparty."""

from importlib.resources import files
from pathlib import Path

from .elements import Node, element, to_html
from .parts import header

ASSETS = Path(__file__).parent / "assets"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline'">
<link rel="icon" href="data:,">
"""


def report(title: str, lead: Node, *parts: Node, scope: str | None = None) -> str:
    """A page of simulated results, which says so above its title."""
    context = " · ".join(filter(None, ["A simulation by fourparty", scope]))
    return page(f"{title} · fourparty", header(title, lead, context=context), *parts)


def page(title: str, *parts: Node, style: str = "", script: str = "") -> str:
    """`style` and `script` add to the theme's. Plotly, at 5 MB, comes only with a chart."""
    body = to_html(element("main.report.stack", parts))
    paths = [PLOTLY] * ("data-figure=" in body) + [ASSETS / "charts.js"]
    scripts = [*(path.read_text(encoding="utf-8") for path in paths), script]
    return "".join(
        [
            _HEAD,
            to_html(element("title", title)),
            f"\n<style>\n{(ASSETS / 'theme.css').read_text(encoding='utf-8')}{style}</style>\n",
            body,
            *(f"\n<script>{code}</script>" for code in scripts if code),
            "\n</html>\n",
        ]
    )
