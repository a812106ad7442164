"""The Overview page: a run at a glance."""

from .. import kit
from ..visit import Visit


def layout(visit: Visit) -> kit.Node:
    return [visit.header("Overview")]
