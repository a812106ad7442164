"""What earlier releases stored, brought up to the newest format in memory. No file is changed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..results import Run

FORMAT_VERSION = 2


def upgrade_summary(run: "Run") -> None:
    from . import fraud, money, traffic

    traffic.upgrade(run)
    money.upgrade(run)
    fraud.upgrade(run)
