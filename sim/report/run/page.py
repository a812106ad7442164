"""A run's report.html, for someone who does not have fourparty."""

from pathlib import Path

from ....core.files import write_whole
from ...store.activity import main_actor
from ...store.reader import REPORT
from ...store.run import Run
from ...validation import validate
from .. import document, parts
from ..breakdown.groups import report_section
from . import assumptions, findings, log, money, network, overview, validation
from .timeline import Timeline


def write_report(run: Run) -> Path:
    """Write the report into the run's folder, from the same parts as the dashboard's pages."""
    summary, timeline, actor = run.summary, Timeline(run), main_actor(run)
    statements = [money.statement(run, party) for party in summary["parties"]]
    books = parts.folded("Each party's profit and loss", parts.grid(*statements))
    card = validate(run)
    text = document.report(
        summary["name"],
        summary["description"],
        findings.audit_warning(run),
        overview.headlines(run),
        parts.card("Findings", parts.sentences(findings.findings(run))),
        log.card(summary["log"]),
        overview.figures(run, timeline),
        parts.section(
            "Network",
            network.headlines(run),
            network.incident_list(run),
            network.figures(run, timeline),
            network.actor_figures(run, timeline, actor["actor"]) if actor else None,
            network.actor_table(run),
        ),
        parts.section(
            "Money",
            money.headlines(run),
            money.flow(run),
            money.profit_by_kind(run),
            money.party_table(run),
            books if statements else None,
            money.disputes(run),
        ),
        report_section(run),
        parts.section(
            "Validation",
            parts.answer(validation.verdict(card)),
            parts.folded("Every figure beside its reference", validation.scorecard(run, card)),
        ),
        parts.section(
            "Assumptions and audit",
            parts.grid(assumptions.basis(run), findings.audit(run)),
            assumptions.settings(run),
        ),
        scope=assumptions.scope(run),
    )
    path = run.folder / REPORT
    write_whole(path, text.encode())
    return path
