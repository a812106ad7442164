"""The ways to divide a run, and the group that each payment or movement falls in."""

from collections.abc import Sequence

import numpy as np

from ...actors.back_office.parties import Party
from ...core.columns import Array, Rows, positions
from ...core.errors import InputError
from ...core.vocabulary import Category, Channel, Term
from ...fees.rate_files import rate_book
from ..store.run import Run
from ..world.named import plans_under


class GroupKind(Term):
    MERCHANT = 0
    CATEGORY = 1
    PLAN = 2
    ISSUER = 3
    CHANNEL = 4

    @classmethod
    def chosen(cls, by: object) -> "GroupKind":
        try:
            return cls.parse(by)
        except InputError as error:
            raise error.within("--by") from None

    @property
    def plural(self) -> str:
        return "categories" if self is GroupKind.CATEGORY else f"{self.slug}s"

    @property
    def rest(self) -> str:
        """What is in none of a breakdown's groups."""
        return "Other merchants" if self is GroupKind.MERCHANT else "Monthly fees"


def check_choice(by: str | None, only: str | None) -> None:
    """As much as can be known before anything is run."""
    if by is None:
        if only is not None:
            raise InputError("--only: needs --by, as in --by category --only restaurant.")
        return
    terms = {GroupKind.CATEGORY: Category, GroupKind.CHANNEL: Channel}.get(GroupKind.chosen(by))
    if terms and only is not None:
        try:
            terms.parse(only)
        except InputError as error:
            raise error.within("--only") from None


class Grouping:
    """Groups are numbered as in `names`. The next number takes what belongs to none of them."""

    def __init__(self, run: Run, by: GroupKind) -> None:
        self.by, self.names, self.labels = by, list[str](), list[str]()
        merchants = run.read("merchants", "name", "category", "plan")
        # Given only where monthly fees have a group. Those of a merchant that changes plan do not.
        self._of_merchant: Array | None = None
        self._of_card: Array | None = None
        self._of_payment: Array | None = None
        match by:
            case GroupKind.MERCHANT:
                self.names = self.labels = merchants.name.tolist()
                self._of_merchant = np.arange(len(merchants))
            case GroupKind.CATEGORY:
                self.names, self.labels = Category.slugs(), [each.label for each in Category]
                self._of_merchant = merchants.category
            case GroupKind.PLAN:
                plans = rate_book(run.scenario.fees.rates).plans
                self.names, self.labels = list(plans), [plan.label for plan in plans.values()]
                first = positions(merchants.plan, self.names)
                stays = [plans_under(era, first) == first for _, era in run.scenario.eras()]
                self._of_merchant = np.where(np.all(stays, axis=0), first, len(plans))
                self._of_payment = _by_payment(run, "plan", self.names)
            case GroupKind.ISSUER:
                issuer = run.read("cards", "issuer").issuer
                self.names = sorted(set(issuer))
                parties = map(Party.issuer, self.names)
                self.labels = [p.label if p.name.isdecimal() else p.brand for p in parties]
                self._of_card = positions(issuer, self.names)
            case GroupKind.CHANNEL:
                self.names, self.labels = Channel.slugs(), [each.label for each in Channel]
                self._of_payment = _by_payment(run, "channel", self.names)

    def of(self, rows: Rows) -> Array:
        """For payments or movements."""
        if self._of_merchant is None:
            groups = np.full(len(rows), len(self.names))
        else:
            groups = self._of_merchant[rows.merchant_id].astype(np.int64)
        paid = rows.payment_id >= 0  # all but monthly fees
        if self._of_payment is not None:
            groups[paid] = self._of_payment[rows.payment_id[paid]]
        if self._of_card is not None:
            groups[paid] = self._of_card[rows.card_id[paid]]
        return groups

    def merchants_in(self, group: int) -> Array | None:
        """Their ids, or None where one merchant's payments can fall in several groups."""
        if self._of_merchant is None or self._of_payment is not None:
            return None
        return np.flatnonzero(self._of_merchant == group)


def _by_payment(run: Run, column: str, names: Sequence[str]) -> Array:
    """Two bytes a payment, since a refund or a chargeback may come many pieces after its sale."""
    groups = np.zeros(run.summary["payments"], np.int16)
    for piece in run.batches("payments", ["payment_id", column]):
        with run.reading("payments.parquet"):
            words = piece[column].combine_chunks().dictionary_encode()
            places = positions(np.array(words.dictionary.to_pylist()), names)
            groups[piece["payment_id"].to_numpy()] = places[words.indices.to_numpy()]
    return groups
