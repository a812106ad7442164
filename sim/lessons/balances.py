"""A story's money in words, the same in the terminal, on the page and on a slide."""

from ...actors.back_office.parties import Account
from ..report.tables import minor_money
from .story import Participant, Story

_POCKETS = {"rewards": "Rewards", "bank": "In its bank", "balance": "Owed to it"}


def signed(amount_minor: int) -> str:
    return f"{'+' * (amount_minor > 0)}{minor_money(amount_minor)}"


def pockets(story: Story, number: int, party: Participant) -> dict[str, int]:
    """What a party has after a step. Before the first, at -1, it has nothing."""
    step, has_begun = story.steps[max(number, 0)], number >= 0
    found = {"Held": step.held_minor * has_begun} if party.role == "cardholder" else {}
    for account in party.accounts:
        name = _POCKETS.get(Account.parse(account).kind, "Posted")
        found[name] = found.get(name, 0) + step.balances_minor[account] * has_begun
    return found or {"Posted": 0}


def changes(story: Story, number: int) -> list[tuple[str, int]]:
    """Each pocket that a step changed, named with its party."""
    found = []
    for party in story.parties:
        before, after = pockets(story, number - 1, party), pockets(story, number, party)
        for pocket in after:
            if change_minor := after[pocket] - before[pocket]:
                name = f"{party.name}, {pocket.lower()}" if len(after) > 1 else party.name
                found.append((name, change_minor))
    return found
