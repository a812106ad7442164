"""The Overview page: a run at a glance."""

from ...sim.report.run import assumptions, findings, log, overview, reliability
from ...sim.report.run.timeline import Timeline
from ...sim.store.reader import REPORT
from .. import kit
from ..visit import Visit


def layout(visit: Visit) -> kit.Node:
    run = visit.run
    change = visit.address("/runs", scenario=f"run:{visit.run_name}")
    report = kit.element("a.button", "Download report", href=visit.address(f"/{REPORT}"))
    actions = [
        kit.link_button("Change settings", change),
        report if (run.folder / REPORT).is_file() else None,
    ]
    said = findings.findings(run)
    return [
        visit.header("Overview", run.summary["description"], *actions),
        kit.answer(said.pop(0)) if reliability.had_trouble(run.summary) else None,
        overview.headlines(run),
        overview.figures(run, Timeline(run)),
        kit.card("Findings", kit.sentences(said)),
        log.card(run.summary["log"]),
        kit.grid(assumptions.basis(run), findings.audit(run)),
    ]
