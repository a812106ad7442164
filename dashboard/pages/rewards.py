"""The Rewards page: from the merchant's fee to the cardholder's points, and who pays for them."""

from math import ceil

import dash_mantine_components as dmc

from ...core.errors import InputError, suggest
from ...fees.rate_files import rate_book
from ...fees.settings import FeeSettings, RewardsSettings
from ...sim.economics.overview import economics
from ...sim.economics.repricing import Repricer
from ...sim.report.fees.rewards import rewards_parts
from .. import kit
from ..visit import Visit, fills
from ..workspace import once_a_run

_STAGES = {"immediate": "At once", "adjusted": "After adjusting"}
_KEYS = ("regulation", "earn", "when")  # in the address
_LABELS = {"regulation": "Regulation", "earn_scale": "Earn rates", "when": "Show the result"}
_PART_OF_A_CARD = (
    "This run sees only what cards spend at its own merchants, so the yearly figures for a card or"
    " a person are of that part alone."
)

_repricer = once_a_run(Repricer, most_kept=3)


def layout(visit: Visit) -> kit.Node:
    scenario = visit.run.scenario
    own = scenario.fees.regulation, scenario.rewards.earn_scale_ppm / 10_000, "immediate"
    asked = [visit.query.get(*pair) for pair in zip(_KEYS, own, strict=True)]
    try:
        chosen, trouble = _choices(visit, *asked), None
    except InputError as error:
        chosen, trouble = own, kit.error(error.problems, "The run is shown as it was")
    regulation, percent, when = chosen
    most = max(200, 100 * ceil(percent / 100))
    slider = dmc.Slider(
        id="rewards-earn",
        value=percent,
        max=most,
        step=5,
        marks=[{"value": v, "label": f"{v}%"} for v in (0, 100, most)],
        thumbLabel="Earn rates",
        mx="sm",
        mt="xs",
        mb="lg",
    )
    laws = {name: law.label for name, law in rate_book(scenario.fees.rates).regulations.items()}
    controls = kit.fields(
        kit.choice("rewards-regulation", _LABELS["regulation"], laws, regulation),
        dmc.InputWrapper(slider, label=_LABELS["earn_scale"]),
        kit.choice("rewards-when", _LABELS["when"], _STAGES, when),
    )
    lead = "Who pays for the points? Change a rule, and the same payments are priced again."
    body = kit.slot("rewards-body", trouble, _body(visit, *chosen))
    is_partial = scenario.traffic.file or scenario.population.merchants == 0
    caution = kit.notice(_PART_OF_A_CARD) if is_partial else None
    return [visit.header("Rewards", lead), kit.card(None, controls), caution, body]


def _choices(
    visit: Visit, regulation: object, percent: object, when: object
) -> tuple[str, float, str]:
    """Checked, since an address can hold anything."""
    with kit.labelled(_LABELS):
        rates = visit.run.scenario.fees.rates
        fees = FeeSettings.check({"rates": rates, "regulation": regulation})
        rewards = RewardsSettings.check({"earn_scale": f"{str(percent).removesuffix('%')}%"})
        if when not in _STAGES:
            raise InputError(f'when: "{when}" is not known. {suggest(str(when), _STAGES)}')
    return fees.regulation, rewards.earn_scale_ppm / 10_000, str(when)


for _key in _KEYS:
    kit.keep_in_address(f"rewards-{_key}", _key)


@fills("rewards-body", *(f"rewards-{key}" for key in _KEYS))
def reprice(visit: Visit, *chosen: object) -> kit.Node:
    return _body(visit, *_choices(visit, *chosen))


def _body(visit: Visit, regulation: str, percent: float, when: str) -> kit.Node:
    repricer = _repricer(visit.run)
    return rewards_parts(economics(repricer, regulation, f"{percent}%", when == "adjusted"))
