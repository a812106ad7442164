"""A story as JSON, as a Mermaid diagram, or as the player that a browser steps through."""

import json
import re
from pathlib import Path
from typing import Any

from ...actors.messages import iso8583 as iso
from ...core.money import major
from ...core.units import moment_at
from ..report import colours, document
from ..report.elements import Node, element
from ..report.tables import minor_money
from .balances import changes, pockets, signed
from .narration import GLOSSARY
from .story import Participant, Story, StoryStep

ASSETS = Path(__file__).parent / "assets"


def to_json(story: Story) -> dict[str, Any]:
    """A message here is whole, so that it decodes. Its card number is made up."""
    return {
        "title": story.title,
        "description": story.description,
        "payment_ids": [attempt.payment.payment_id for attempt in story.attempts],
        "parties": [vars(party) for party in story.parties],
        "steps": [
            {
                "payment_id": step.payment_id,
                "from": step.ends[0],
                "to": step.ends[1],
                "kind": step.kind,
                "stage": step.stage,
                "time": moment_at(step.time).isoformat(timespec="milliseconds"),
                "title": step.title,
                "text": step.text,
                "iso8583": step.message and iso.encode(step.message),
                "balances": {name: str(major(m)) for name, m in step.balances_minor.items()},
                "held": str(major(step.held_minor)),
            }
            for step in story.steps
        ],
        "questions": [{"ask": ask, "answer": answer} for ask, answer in story.questions],
        "details": [detail._asdict() for detail in story.details],
    }


def to_mermaid(story: Story) -> str:
    """A sequence diagram, as text."""
    everyone = ",".join(dict.fromkeys([story.parties[0].role, story.parties[-1].role]))
    lines = [f"participant {party.role} as {_mermaid_text(party.name)}" for party in story.parties]
    for before, step in zip([None, *story.steps], story.steps, strict=False):
        if before is None or before.stage != step.stage:
            lines.append(f"Note over {everyone}: {step.stage}, {_mermaid_text(step.clock)}")
        if not step.is_ending:
            lines += _mermaid_arrows(step)
    for party in story.parties:
        lines.append(f"Note over {party.role}: {_mermaid_text(signed(story.total_minor(party)))}")
    return "sequenceDiagram\n" + "".join(f"    {line}\n" for line in lines)


def to_page(story: Story) -> str:
    """One HTML file that needs no network and no fourparty."""
    style, script = ((ASSETS / f"player.{kind}").read_text("utf-8") for kind in ("css", "js"))
    return document.page(story.title, full_window(story), style=style, script=script)


def full_window(story: Story, *controls: Node) -> Node:
    """The player under its title, filling the window."""
    heading = element("div", element("h1", story.title, tabIndex="-1"), story.description)
    return element(".stage", element("header", heading, controls), player(story))


def player(story: Story) -> Node:
    """An empty place with all its data, which assets/player.js draws."""
    data = {
        "parties": [_party(story, party) for party in story.parties],
        "steps": [_step(story, number) for number in range(len(story.steps))],
        "sum": minor_money(sum(story.steps[-1].balances_minor.values())),
        "questions": story.questions,
        "details": [detail._asdict() for detail in story.details],
        "glossary": GLOSSARY,
    }
    return element(".player", data_story=json.dumps(data, separators=(",", ":")))


def _party(story: Story, party: Participant) -> dict[str, str]:
    return {
        "role": party.role,
        "name": party.name,
        "colour": colours.party(party.role),
        "total": signed(story.total_minor(party)),
    }


def _step(story: Story, number: int) -> dict[str, Any]:
    step, message = story.steps[number], story.steps[number].message
    return {
        "stage": step.stage,
        "clock": step.clock,
        "when": " · ".join(filter(None, [story.attempt_label(step), _when(step)])),
        "title": step.title,
        "text": step.text,
        "arrows": [] if step.is_ending else step.arrows,
        "tone": "lost" if step.lost else "money" if step.moved_minor else "message",
        "tag": _tag(step),
        "message": message
        and {"text": iso.encode_masked(message), "fields": iso.describe(message)},
        "balances": {
            party.role: {name: minor_money(m) for name, m in pockets(story, number, party).items()}
            for party in story.parties
        },
        "changes": [(name, signed(change_minor)) for name, change_minor in changes(story, number)],
    }


def _when(step: StoryStep) -> str:
    moment = moment_at(step.time)
    exact = f":{moment:%S.%f}"[:-3] if moment.second or moment.microsecond else ""
    return f"{moment:%A} {moment.day} {moment:%B, %H:%M}{exact}"


def _tag(step: StoryStep) -> str:
    """What an arrow carries: money, or a type of message."""
    if step.moved_minor:
        return minor_money(step.moved_minor) if step.is_one_way else ""
    return step.message["t"] if step.message else ""


def _mermaid_arrows(step: StoryStep) -> list[str]:
    tag = _tag(step)
    label = _mermaid_text(step.title if tag in step.title else f"{step.title} ({tag})")
    shaft = "-x" if step.lost else "->>" if step.moved_minor else "-->>"
    arrows = [step.ends] if step.is_one_way else step.arrows
    return [f"{start}{shaft}{end}: {label}" for start, end in arrows]


def _mermaid_text(text: str) -> str:
    """Mermaid reads HTML, formulas and its own punctuation, so the rest is written as codes."""
    return re.sub(r"[^\w ,.'()/+$-]|\$(?=\$)", lambda symbol: f"#{ord(symbol[0])};", text)
