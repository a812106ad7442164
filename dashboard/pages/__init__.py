"""The pages, in the order of the menu. Each is a module here with a `layout(visit)` function."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    group: str
    title: str
    module: str
    needs_run: bool = True

    @property
    def path(self) -> str:
        return "/" if self.module == "overview" else f"/{self.module}"


ANALYSTS, MERCHANTS, TEACHERS = GROUPS = ("For analysts", "For merchants", "For teachers")

PAGES = [
    Page(ANALYSTS, "Overview", "overview"),
    Page(ANALYSTS, "Network", "network"),
    Page(ANALYSTS, "Money", "money"),
    Page(ANALYSTS, "Fraud", "fraud"),
    Page(ANALYSTS, "Rewards", "rewards"),
    Page(ANALYSTS, "Compare", "compare", needs_run=False),
    Page(ANALYSTS, "Runs", "runs", needs_run=False),
    Page(MERCHANTS, "Fees", "fees", needs_run=False),
    Page(TEACHERS, "Learn", "learn", needs_run=False),
    Page(TEACHERS, "Payments", "payments"),
]
