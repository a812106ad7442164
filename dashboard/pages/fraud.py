"""The Fraud page: what the defence caught, what it cost, and how its models compare."""

from contextlib import suppress
from itertools import islice

import dash_mantine_components as dmc
from dash import Input, Output, State, callback

from ...core import formats
from ...core.errors import InputError
from ...fraud.settings import Model
from ...sim.fraud_review import FraudReview, review_fraud
from ...sim.fraud_review.costs import CutOff
from ...sim.fraud_review.explanation import explain_score
from ...sim.report.fraud import attacks, drift, models, thresholds, verdicts
from ...sim.report.fraud.explanation import explanation
from ...sim.scenario.files import load_scenario
from ...sim.store.run import Run
from .. import kit
from ..progress import start_run, watch
from ..visit import Visit, fills
from ..workspace import once_a_run, workspace

ALL_ATTACKS = "All but first-party"
MOST_OTHER_RUNS = 3
_MARKED = 0.0001, 0.001, 0.01, 0.1, 0.5

review_of = once_a_run(review_fraud, most_kept=16)


def layout(visit: Visit) -> kit.Node:
    run, review = visit.run, review_of(visit.run)
    header = visit.header("Fraud", verdicts.policy(run))
    if not review.verdicts.count.total:
        why = "No payment reached the network's fraud check."
        if run.models["live"] == Model.NONE.slug:
            why = "No model judged this run. Choose a fraud model and run it again."
        if _lacks_labels(run):
            why = (
                "The log has no fraud labels, so a model has nothing to learn from. Name a label"
                " column on the Runs page, or set a fraud rate to add attacks, and choose a model."
            )
            return [header, kit.card(None, kit.empty("Nothing is known of its fraud", why))]
        unguarded = kit.card(None, kit.empty("No attempt was scored", why))
        return [header, unguarded, _attacks(review), models.section(run, review)]
    untrained = run.summary["fraud"]["untrained"]
    has_ranked = any(training["learned"] for training in run.models["trainings"])
    return [
        header,
        kit.answer(verdicts.answer(review)),
        kit.notice(untrained, tone="warning") if untrained else None,
        _before_and_after(visit),
        verdicts.section(review),
        _cut_offs(run, review) if has_ranked else None,
        _attacks(review),
        models.section(run, review),
        drift.section(run, review) if has_ranked else None,
        _payments(visit, review),
    ]


def _lacks_labels(run: Run) -> bool:
    log = run.summary["log"]
    return bool(log) and log["labelled"] is None and not review_of(run).attacks


def _before_and_after(visit: Visit) -> kit.Node:
    """Beside the runs that differ from this one in their threshold alone."""

    def link(name: str) -> kit.Node:
        return kit.link(name, visit.address("/fraud", run=name))

    twins = ((name, each) for name in workspace().runs() if (each := _twin(visit.run, name)))
    if not (newest := [*islice(twins, MOST_OTHER_RUNS)]):
        return None
    runs = dict([*reversed(newest), (str(visit.run_name), visit.run)])
    return thresholds.before_and_after(runs, [review_of(r).in_force for r in runs.values()], link)


def _twin(run: Run, name: str) -> Run | None:
    """The run of that name, if only its threshold differs. Two own models may be any two."""
    with suppress(InputError):  # a damaged run is nobody's twin
        other, ours = workspace().run(name), run.scenario
        if not other.summary["fraud"]["model"] == run.summary["fraud"]["model"] != "own":
            return None
        theirs = other.scenario
        same = {
            "name": ours.name,
            "description": ours.description,
            "fraud": theirs.fraud.model_copy(update={"threshold": ours.fraud.threshold}),
        }
        is_alike = theirs.model_copy(update=same).model_dump() == ours.model_dump()
        if is_alike and theirs.fraud.threshold != ours.fraud.threshold:
            return other
    return None


def _cut_offs(run: Run, review: FraudReview) -> kit.Node:
    cut_offs, cheapest = review.cut_offs, review.cut_offs.index(review.cheapest)
    marks = [
        {"value": at, "label": thresholds.percent(cut_off)}
        for at, cut_off in enumerate(cut_offs)
        if cut_off.threshold in _MARKED
    ]
    star = {"value": cheapest, "label": kit.element("span.fraud-cheapest", "Cheapest threshold")}
    slider = dmc.Slider(
        id="fraud-threshold",
        min=0,
        max=len(cut_offs) - 1,
        value=cheapest,
        marks=[*marks, star],  # pyright: ignore[reportArgumentType]
        label=None,
        updatemode="drag",
        thumbLabel="Threshold",
        className="fraud-slider",
    )
    rerun = dmc.Button("Rerun with this threshold", id="fraud-rerun", variant="default")
    return kit.section(
        "What a threshold would cost",
        kit.card(
            None,
            kit.element("p", thresholds.verdict(review)),
            slider,
            kit.slot("fraud-cut-off", thresholds.outcome(review, review.cheapest)),
            kit.row(rerun),
        ),
        kit.slot("fraud-rerunning"),
        note="A threshold is a plain cut-off laid over the scores of this run. It ignores feedback:"
        " retries, the issuer's own declines, and fraudsters who go lower or give up."
        f" {thresholds.prices(run)}",
    )


@fills("fraud-cut-off", "fraud-threshold")
def move(visit: Visit, position: int) -> kit.Node:
    review = review_of(visit.run)
    return thresholds.outcome(review, _chosen(review, position))


@fills("fraud-rerunning", Input("fraud-rerun", "n_clicks"), State("fraud-threshold", "value"))
def rerun(visit: Visit, _: int, position: int) -> kit.Node:
    run = visit.run
    setting = f"fraud.threshold={thresholds.percent(_chosen(review_of(run), position))}"
    if run.models["live"] not in Model.slugs():
        raise InputError(
            "This run used your own model, which only the command line can load."
            f" Run it again there with --set {setting}."
        )
    scenario = load_scenario(run.scenario, overrides=[setting])
    return watch(start_run(workspace(), scenario, page="/fraud"))


def _chosen(review: FraudReview, position: object) -> CutOff:
    if not isinstance(position, int) or not 0 <= position < len(review.cut_offs):
        raise InputError("That threshold is not on the slider. Load the page again.")
    return review.cut_offs[position]


def _attacks(review: FraudReview) -> kit.Node:
    if not review.attacks:
        return kit.section("Attacks", kit.card(None, kit.empty("There was no fraud in this run")))
    choices = {name: formats.words(name) for name in review.common_points}
    victims = kit.choice("fraud-victims", "Victims of", choices | {"all": ALL_ATTACKS}, "all")
    return kit.section(
        "Attacks",
        attacks.recall(review),
        kit.card(
            "Merchants that defrauded cards have in common",
            kit.row(victims),
            kit.slot("fraud-common-points", attacks.common_points(review, "all")),
            note="Where the victims had paid, during this run, before their first fraud."
            " A skimmer shows as a merchant with far more of them than its size explains.",
        ),
    )


@fills("fraud-common-points", "fraud-victims")
def choose_victims(visit: Visit, attack: str) -> kit.Node:
    return attacks.common_points(review_of(visit.run), str(attack))


def _payments(visit: Visit, review: FraudReview) -> kit.Node:
    choices = {str(number): name for name, number in review.examples.items()}
    typed = visit.query.get("payment") or next(iter(choices), "")
    example = kit.choice("fraud-example", "Example", choices, typed)
    number = dmc.TextInput(id="fraud-payment", label="Or any payment id", value=typed, debounce=120)
    reasons = kit.slot("fraud-reasons", explain(visit, typed))
    card = kit.card(None, kit.fields(example, number), reasons)
    return kit.section("Why one payment scored as it did", card)


@callback(
    Output("fraud-payment", "value"), Input("fraud-example", "value"), prevent_initial_call=True
)
def pick(payment_id: str) -> str:
    return payment_id


@fills("fraud-reasons", "fraud-payment")
@kit.shows_errors
def explain(visit: Visit, typed: object) -> kit.Node:
    digits = str(typed or "").strip().removeprefix("#").replace(",", "")
    if not digits:
        return kit.empty("Choose an example, or type a payment id")
    if not digits.isdecimal() or len(digits) > 18:
        raise InputError("Or any payment id: must be a whole number, such as 1042.")
    found = explain_score(visit.run, int(digits))
    follow = kit.link("Follow this payment", visit.address("/payments", id=found.payment_id))
    return explanation(found, follow)
