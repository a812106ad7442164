"""The Network page: how the actors coped."""

from ...sim.report.run import network, reliability
from ...sim.report.run.timeline import Timeline
from ...sim.store.activity import main_actor
from .. import kit
from ..visit import Visit, fills


def layout(visit: Visit) -> kit.Node:
    run, timeline = visit.run, Timeline(visit.run)
    return [
        visit.header("Network", "How the actors between the till and the issuer coped."),
        kit.answer(reliability.main_finding(run)),
        network.headlines(run),
        network.incident_list(run),
        network.figures(run, timeline),
        _one_actor(visit, timeline),
        network.actor_table(run),
    ]


def _one_actor(visit: Visit, timeline: Timeline) -> kit.Node:
    if (main := main_actor(visit.run)) is None:
        return None
    names, first = [actor["actor"] for actor in network.busiest_first(visit.run)], main["actor"]
    return kit.section(
        "Actor by actor",
        kit.fields(kit.choice("network-actor", "Actor", names, first)),
        kit.slot("network-actor-figures", network.actor_figures(visit.run, timeline, first)),
    )


@fills("network-actor-figures", "network-actor")
def show_actor(visit: Visit, actor: str) -> kit.Node:
    return network.actor_figures(visit.run, Timeline(visit.run), actor)
