"""The Breakdown page: a run by merchant, category, plan, issuer or channel, or one of them."""

from ...sim.breakdowns import GroupDetail
from ...sim.breakdowns.groups import GroupTotals
from ...sim.breakdowns.kinds import GroupKind
from ...sim.breakdowns.tally import tally
from ...sim.report.breakdown.groups import groups_card
from ...sim.report.breakdown.one_group import detail_parts
from .. import kit
from ..group_picker import GroupPicker
from ..visit import Visit
from ..workspace import once_a_run

_breakdowns = once_a_run(tally, most_kept=4)


def layout(visit: Visit) -> kit.Node:
    lead = "Results by merchant, category, plan, issuer or channel. Click one to see it alone."
    return [visit.header("Breakdown", lead), _picker.layout(visit)]


def _listed(visit: Visit, by: GroupKind) -> list[GroupTotals]:
    return _breakdowns(visit.run)[by].groups


def _body(visit: Visit, by: GroupKind, only: str | None) -> kit.Node:
    breakdown = _breakdowns(visit.run)[by]
    if only is None:
        return groups_card(breakdown, _picker.button)
    return detail_parts(visit.run, GroupDetail.of(visit.run, breakdown.find(only)))


_picker = GroupPicker("breakdown", _listed, _body)
