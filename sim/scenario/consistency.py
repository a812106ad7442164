"""Checks that span a scenario's tables: of its named parties, and of idle settings."""

from collections import Counter
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any

from ...actors.settings import PROCESSORS, actor_names, issuer_names, processor_role
from ...core.errors import InputError, suggest
from ...core.settings import slug
from ...fees.rate_files import rate_book
from .parties import own_keys

MOST_ISSUERS = 100  # as many as a card's range has digits for
USUAL_ISSUER_SHARE = 0.1

_OF_MADE_UP_MERCHANTS = (
    *("traffic.payments_a_month", "traffic.surges", "traffic.group_deals"),
    *("traffic.remote_share", "population.uses_3ds"),
)
_OF_DRAWN_TRAFFIC = (
    *("population.cardholders", "population.merchants", "population.stretched"),
    *("population.foreign_cards", "population.card_turnover", "traffic.payments_a_month"),
    *("traffic.mistyped_number", "traffic.unknown_number", "traffic.expired_card"),
    *("traffic.wrong_code", "traffic.surges", "traffic.group_deals", "merchants", "fraud.warm_up"),
)
_OF_A_LOG = (
    *("traffic.digest", "traffic.columns", "traffic.answers", "traffic.day_first"),
    *("traffic.time_unit", "traffic.encoding", "traffic.category", "traffic.label_delay"),
    "traffic.training_share",
)


def problems(scenario: Any) -> Iterator[str]:
    yield from _idle_settings(scenario)
    yield from _names(scenario)
    yield from _issuers(scenario)
    for number, merchant in enumerate(scenario.merchants, 1):
        try:
            if (
                merchant.plan
                and rate_book(scenario.fees.rates).plan(merchant.plan).currency != "USD"
            ):
                yield f"merchants[{number}].plan: is not in US dollars, as a run is."
        except InputError as error:
            yield f"merchants[{number}].plan: {error}"


def _idle_settings(scenario: Any) -> Iterator[str]:
    usual = type(scenario).model_construct()

    def idle(keys: tuple[str, ...], why: str) -> Iterator[str]:
        for key in keys:
            if attrgetter(key)(scenario) != attrgetter(key)(usual):
                yield f"{key}: {why}"

    if scenario.traffic.file:
        yield from idle(_OF_DRAWN_TRAFFIC, "does nothing to a replayed log. Remove it.")
        if not (scenario.fraud.rate or scenario.fraud.waves or scenario.attacks.changes):
            why = "does nothing here, since the log gives the issuers' answers. Remove it."
            yield from idle(("issuer.risk",), why)
    else:
        yield from idle(_OF_A_LOG, "is for a log. Name one in traffic.file, or remove this.")
    if not scenario.merchants:
        yield from idle(("traffic.scale",), "multiplies named merchants, and there is none.")
        if scenario.population.merchants == 0:
            yield "population.merchants: is 0, so nobody can be paid. Add a [[merchants]] table."
    elif scenario.population.merchants == 0 and not scenario.traffic.file:
        why = "is of the made-up merchants, and there is none. Set it on a named one, or remove it."
        yield from idle(_OF_MADE_UP_MERCHANTS, why)


def _names(scenario: Any) -> Iterator[str]:
    banks, processors = scenario.population.issuers, [*map(slug, scenario.processor_names)]
    issuers = [slug(each.name) for each in scenario.issuers]
    for kind, names in [
        ("merchants", [slug(each.name) for each in scenario.merchants]),
        ("processors and issuers", processors + issuers),
    ]:
        for name, times in Counter(names).items():
            if times > 1:
                yield f'{kind}: "{name}" is the name of {times}. Give each its own.'
    roles = [*map(processor_role, range(len(processors)))]
    taken = {name for name, role in zip(processors, roles, strict=True) if name != role}
    taken |= {*issuers} - {*issuer_names(banks)}
    for name in sorted(taken & {*actor_names(banks)}):
        yield f'"{name}" already names another actor. Choose another name.'

    if (first := scenario.gateway.prefer) and slug(first) not in processors:
        yield f'gateway.prefer: there is no processor "{first}". {suggest(slug(first), processors)}'


def unknown_actors(incidents: list[Any], earlier: Mapping[str, Any]) -> Iterator[str]:
    """`earlier` holds those of a scenario's tables that are valid."""
    if not {"population", "processors", "issuers"} <= earlier.keys():
        return
    named = [slug(each.name) for each in (*earlier["processors"], *earlier["issuers"])]
    absent = PROCESSORS[len(earlier["processors"]) or len(PROCESSORS) :]
    usual = [name for name in actor_names(earlier["population"].issuers) if name not in absent]
    for actor in dict.fromkeys(incident.actor for incident in incidents):
        if slug(actor) not in usual + named:
            yield f'there is no actor "{actor}". {suggest(slug(actor), sorted({*usual, *named}))}'


def _issuers(scenario: Any) -> Iterator[str]:
    new, usual = scenario.new_issuers, issuer_names(scenario.population.issuers)
    for each in scenario.issuers:
        if each not in new and (each.share, each.size) != (None, None):
            yield f'issuers: "{each.name}" is a usual one, whose share and size cannot be set.'
        if "variety" in own_keys(each).get("risk", {}):
            yield f'issuers: "{each.name}" is one issuer, so risk.variety does nothing. Remove it.'
    if sum(USUAL_ISSUER_SHARE if each.share is None else each.share for each in new) > 1 + 1e-9:
        yield "issuers: their shares add up to over 100%. Lower one."
    if new and len(usual) + len(new) > MOST_ISSUERS:
        yield f"issuers: there are over {MOST_ISSUERS} in all. Lower population.issuers."
