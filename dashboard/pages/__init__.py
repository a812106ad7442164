"""The pages, in the order of the menu. Each is a module here with a `layout(visit)` function."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    group: str
    title: str
    module: str
    needs_run: bool = True
    # Each is kept in the address under this key, and is restored from it.
    choices: tuple[str, ...] = ()
    # Keys of the address that draw the page again around its controls, which keep the focus.
    redrawn_by: tuple[str, ...] = ()
    upload: str | None = None  # the id of a control whose file outlasts the menu and a reload

    @property
    def path(self) -> str:
        return "/" if self.module == "overview" else f"/{self.module}"

    @property
    def controls(self) -> dict[str, str]:
        """The id of each choice's control."""
        return {key: f"{self.module}-{key}" for key in self.choices}


ANALYSTS, MERCHANTS, TEACHERS = GROUPS = ("For analysts", "For merchants", "For teachers")

PAGES = [
    Page(ANALYSTS, "Overview", "overview"),
    Page(ANALYSTS, "Network", "network", choices=("actor",)),
    Page(ANALYSTS, "Money", "money", choices=("party",)),
    Page(ANALYSTS, "Breakdown", "breakdown", choices=("by", "only")),
    Page(ANALYSTS, "Fraud", "fraud", choices=("threshold", "victims", "payment")),
    Page(ANALYSTS, "Rewards", "rewards"),
    Page(ANALYSTS, "Validation", "validation"),
    Page(
        ANALYSTS,
        "Compare",
        "compare",
        needs_run=False,
        choices=("a", "b", "runs", "changes", "both", "by", "only"),
    ),
    Page(ANALYSTS, "Runs", "runs", needs_run=False, redrawn_by=("scenario",)),
    Page(MERCHANTS, "Fees", "fees", needs_run=False, upload="fees-upload"),
    Page(TEACHERS, "Learn", "learn", needs_run=False, redrawn_by=("amount", "card", "plan")),
    Page(TEACHERS, "Payments", "payments"),
]
