"""The Network page: how the actors coped."""

from dash import Input, Output, callback

from ...sim.report import findings, network
from ...sim.report.timeline import Timeline
from .. import kit
from ..visit import QUERY, Visit


def layout(visit: Visit) -> kit.Node:
    run, timeline = visit.run, Timeline(visit.run)
    incidents = findings.incidents(run)
    return [
        visit.header("Network", "How the actors between the till and the issuer coped."),
        kit.answer(_answer(run.summary)),
        network.headlines(run),
        _incidents(incidents) if incidents else None,
        network.figures(run, timeline),
        _one_actor(visit, timeline),
        network.actor_table(run),
    ]


def _answer(summary: findings.Summary) -> str:
    """An outage leaves no actor overloaded, and is the news all the same."""
    outage = not summary["bottleneck"] and findings.system_failures(summary)
    return outage or findings.bottleneck(summary)


def _incidents(sentences: list[str]) -> kit.Node:
    listed = kit.sentences(sentences)
    return kit.card(
        None, kit.folded(f"{len(sentences):,} incidents", listed) if len(sentences) > 3 else listed
    )


def _one_actor(visit: Visit, timeline: Timeline) -> kit.Node:
    if not (names := [actor["actor"] for actor in network.busiest_first(visit.run)]):
        return None
    return kit.section(
        "Actor by actor",
        kit.fields(kit.choice("network-actor", "Actor", names, names[0])),
        kit.slot("network-actor-figures", network.actor_figures(visit.run, timeline, names[0])),
    )


@callback(
    Output("network-actor-figures", "children"),
    Input("network-actor", "value"),
    QUERY,
    prevent_initial_call=True,
)
@kit.shows_errors
def show_actor(actor: str, search: str) -> kit.Node:
    run = Visit(search).run
    return network.actor_figures(run, Timeline(run), actor)
