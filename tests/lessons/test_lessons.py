import re
import subprocess
import sys
from pathlib import Path

import pytest

from fourparty.core.errors import InputError
from fourparty.sim import lessons
from fourparty.sim.lessons import narration
from fourparty.sim.lessons.files import lesson_files
from fourparty.sim.lessons.playing import run_lesson

# Cents, worked by hand. The usual plan passes on interchange and Visa's 0.14% + $0.0195, and adds
# 0.3% + $0.10 and the gateway's $0.10. The acquirer pays its processor $0.02 and keeps the rest.
SUPPLIERS = {"gateway": 10, "processor": 2}
# An attempt that never clears: $0.10, the gateway's $0.10 and Visa's $0.02.
NO_SALE = {"merchant": -22, "acquirer": 8, "network": 2, **SUPPLIERS}


def sale(amount, fee, interchange, network):
    margin = fee - interchange - network - 12
    parties = {"cardholder": -amount, "merchant": amount - fee, "acquirer": margin}
    return parties | {"issuer": interchange, "network": network, **SUPPLIERS}


ENDINGS = {
    # 1.65% + $0.10; the fee is 1.75 + 0.1595 + 0.40 + 0.10.
    "purchase": sale(100_00, 241, 175, 16),
    "decline": NO_SALE,
    "fraud-block": NO_SALE,
    "timeout-reversal": NO_SALE,
    # Regulated debit: $0.22 + 0.05%; Visa takes 0.13% + $0.0155.
    "stand-in": sale(100_00, 92, 27, 15),
    # $50 and a 20% tip at 2.6%; the fee is 1.56 + 0.1035 + 0.28 + 0.10.
    "restaurant-tip": sale(60_00, 204, 156, 10),
    # Three quarters of $600 at 2.25% + $0.10; the fee is 10.225 + 0.6495 + 1.45 + 0.10.
    "hotel-hold": sale(450_00, 1242, 1023, 65),
    # Helcim: 1.75 + 0.1595 + 0.32, then Visa's $0.02 again. It keeps the 1.76% that comes back.
    "refund": {
        **{"merchant": -225, "issuer": 175 - 176, "network": 18, "gateway": 2, "processor": 4},
        "acquirer": 225 + 1 - 18 - 6,
    },
    # 2.05% + $0.10 online; the fee is 4.20 + 0.2995 + 0.70 + 0.10, and a dispute costs $25.
    "chargeback": sale(0, 530 + 2500, 420, 30),
    # A check, and then $15 at 2.05% + $0.10; the fee is 0.4075 + 0.0405 + 0.145 + 0.10.
    "card-on-file": {
        role: cents + NO_SALE.get(role, 0) for role, cents in sale(15_00, 69, 41, 4).items()
    },
    # Square takes 2.6% + $0.15, and pays 1.43% + $0.10, Visa, 0.05% + $0.03 and a cent.
    "payment-facilitator": {
        **{"cardholder": -100_00, "merchant": 100_00 - 275, "issuer": 153, "network": 16},
        **{"facilitator": 275 - 153 - 16 - 8 - 1, "acquirer": 8 - 2, "gateway": 1, "processor": 2},
    },
    # Amex takes 2.89% + $0.10 and pays the suppliers.
    "three-party": {
        **{"cardholder": -100_00, "merchant": 100_00 - 299, "network": 299 - 3},
        **{"gateway": 1, "processor": 2},
    },
    # 2.30% + $0.10. A mile a dollar costs 1.5 cents, and the airline takes 0.2%.
    "rewards": sale(100_00, 306, 240, 16)
    | {"cardholder": -100_00 + 150, "issuer": 240 - 150 - 20, "partner": 20},
}


def ending(story):
    totals = {party.role: story.total_minor(party) for party in story.parties}
    return {role: cents for role, cents in totals.items() if cents}


def kinds(story):
    return [step.kind for step in story.steps]


def test_every_built_in_lesson_is_worked_by_hand():
    assert [lesson.name for lesson in lessons.built_in_lessons()] == list(ENDINGS)


@pytest.mark.parametrize("name", ENDINGS)
def test_a_lesson_ends_as_worked_by_hand(told, name):
    story = told(name)
    assert ending(story) == {role: cents for role, cents in ENDINGS[name].items() if cents}
    assert {sum(step.balances_minor.values()) for step in story.steps} == {0}
    assert story.steps[-1].held_minor == 0
    assert 9 <= len(story.steps) <= 25


@pytest.mark.parametrize("name", ENDINGS)
def test_all_that_a_lesson_says_is_used(told, name):
    lesson, story = lessons.load_lesson(name), told(name)
    assert set(lesson.narration) <= set(kinds(story))
    assert len(story.questions) == 2 and "As set here" not in story.description
    for step in story.steps:
        if own := lesson.narration.get(step.kind):
            assert own.text.split(" ")[-1] == step.text.split(" ")[-1]
    assert not re.search("[{}–]", str([story.questions, [step.text for step in story.steps]]))


def test_a_lesson_passes_the_audit_and_its_story_is_the_whole_ledger(told, tmp_path):
    run = run_lesson(lessons.load_lesson("chargeback"), tmp_path)
    assert run.summary["audit"]["passed"]
    booked = run.ledger.groupby("account", observed=True).amount_minor.sum().to_dict()
    assert booked == told("chargeback").steps[-1].balances_minor


def test_a_hold_lasts_from_the_approval_until_the_posting(told):
    held = {step.kind: step.held_minor for step in told("hotel-hold").steps}
    assert [held[k] for k in ("to-issuer", "hold", "clearing", "posting")] == [0, 600_00, 600_00, 0]


def test_a_lost_approval_is_reversed(told):
    assert kinds(told("timeout-reversal"))[5:12] == [
        *("hold", "answer-lost", "merchant-timeout", "no-sale"),
        *("reversal", "reversal-applied", "reversal-acknowledged"),
    ]


def test_stand_in_overdraws_the_card(told):
    assert told("stand-in").questions[0][1].startswith("-$40.00")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("purchase.amount=$200", sale(200_00, 450, 340, 30)),  # 3.40 + 0.2995 + 0.70 + 0.10
        ("card.product=Visa Traditional", sale(100_00, 227, 161, 16)),  # 1.51% + $0.10
        ("fees.regulation=eu-caps", sale(100_00, 96, 30, 16)),  # 0.3%
        ("card.funds=99.99", NO_SALE),
    ],
)
def test_a_change_changes_what_is_shown(told, change, expected):
    assert ending(told("purchase", change)) == expected


@pytest.mark.parametrize(
    ("name", "changes", "expected"),
    [
        ("purchase", ["lifecycle.never_captured=100%"], ["hold", "hold-expired", "end-uncaptured"]),
        ("purchase", ["lifecycle.voids=100%"], ["handover", "void", "reversal-applied"]),
        ("purchase", ["purchase.flaw=mistyped-number"], ["check-digit-failed", "retype", "hold"]),
        ("decline", ["second_card.product=amex"], ["insufficient-funds", "other-card", "payout"]),
        ("stand-in", ["purchase.amount=201"], ["issuer-unavailable", "reversal-ignored"]),
        ("timeout-reversal", ["pos.retries=1"], ["reversal-applied", "retry", "end-paid"]),
        ("chargeback", ["merchant.uses_3ds=true"], ["fraud-report", "write-off-clearing"]),
        (
            "chargeback",
            ["disputes.contested=100%", "disputes.won_on_fraud=100%"],
            ["chargeback", "representment", "representment-funding", "end-disputed"],
        ),
    ],
)
def test_settings_tell_other_stories(told, name, changes, expected):
    assert [k for k in dict.fromkeys(kinds(told(name, *changes))) if k in expected] == expected


SECURE = ["merchant.uses_3ds=true", "purchase.channel=online"]
CHALLENGED = [*SECURE, "issuer.three_d_secure.challenge_others=100%"]


@pytest.mark.parametrize(
    ("name", "changes", "said", "unsaid"),
    [
        ("refund", [], "takes $100.00 from the merchant's balance, and a fee of $0.02", "–"),
        ("stand-in", ["card.product=amex"], "its own card accounts", "in the issuer's place"),
        ("stand-in", ["incidents[1].actor=gateway"], "The request is lost", "systems are down"),
        ("restaurant-tip", ["purchase.channel=contactless"], "$60.00 in all", "writes a tip"),
        ("hotel-hold", ["lifecycle.hotel_nights=20"], "drops the whole hold", "hold expires"),
        ("hotel-hold", ["issuer.hold_validity=1h"], "charged to the card all", "drops the whole"),
        ("hotel-hold", ["merchant.category=retail"], "The sale is made", "guest"),
        ("fraud-block", ["purchase.fraud=none"], "As set here", "A thief"),
        ("fraud-block", ["start=2026-06-01 12:00"], "A thief gives", "at night"),
        ("chargeback", ["merchant.uses_3ds=true"], "The issuer bore the dispute", "lost the goods"),
        ("chargeback", ["purchase.noticed_after=200d"], "chargeback has passed", "not liable"),
        ("chargeback", ["purchase.amount=5"], "so small a sum", "not liable"),
        ("three-party", ["purchase.flaw=wrong-code"], "merchant paid $2.99", "merchant paid $0.00"),
        ("purchase", ["purchase.flaw=expired"], "There is no sale", "details are corrected"),
        ("purchase", SECURE, "no need for a challenge", "they pass"),
        ("purchase", CHALLENGED, "they pass", "no need for a challenge"),
        ("purchase", [*CHALLENGED, "customers.abandon_challenge=100%"], "give up", "code 3D"),
    ],
)
def test_a_changed_lesson_says_only_what_happens(told, name, changes, said, unsaid):
    story = told(name, *changes)
    words = [story.description, *(f"{step.title}. {step.text}" for step in story.steps)]
    text = " ".join([*words, *map(" ".join, story.questions)])
    assert said in text and unsaid not in text


def test_three_d_secure_comes_first_and_marks_the_request(told):
    story = told("purchase", *CHALLENGED)
    assert kinds(story)[:3] == ["give-details", "challenge-passed", "to-gateway"]
    assert story.steps[2].message["48"] == "3DS" and "48" not in told("purchase").steps[1].message


def test_new_words_replace_the_conditions_of_the_old(told):
    story = told("chargeback", "purchase.fraud=none", "narration.handover.text=It is posted.")
    assert "It is posted." in [step.text for step in story.steps]


def test_hold_is_never_a_verb_since_the_player_links_it_to_the_noun():
    words = Path(narration.__file__).with_name("narration.toml").read_text(encoding="utf-8")
    texts = re.findall(r'^[\w-]+ = \[".*?", "(.*)"\]$', words, re.MULTILINE)
    before = {word.lower() for text in texts for word in re.findall(r"(\w+) holds?\b", text)}
    assert before <= {"a", "the", "no", "any", "new"}


def test_questions_that_no_longer_apply_give_way_to_the_usual_ones(told):
    [(_, cost), _] = told("decline", "purchase.amount=10").questions
    assert cost.startswith("$0.48")  # 0.225 + 0.0285 + 0.13 + 0.10


def test_a_question_is_about_the_attempt_that_it_names(told):
    [(_, held_for), _] = told("timeout-reversal", "pos.retries=1").questions
    assert held_for.startswith("29.9 s")  # from 275 ms until a reversal sent at 30 s arrives


def test_a_question_needs_every_step_that_it_names(told):
    [(_, left)] = told("rewards", "card.product=amex").questions  # no interchange to ask about
    assert left.startswith("$1.26")  # 2.99, less 1.50 of miles, 0.20 and 0.03 for the suppliers
    assert "kept" not in str(told("three-party", "purchase.amount=9000").questions)


def test_a_unit_typed_beside_a_figure_is_not_doubled(told):
    story = told("purchase", "narration.to-gateway.text=It is ${amount} at {fee_rate}%.")
    assert story.steps[1].text == "It is $100.00 at 2.41%."


def test_a_void_is_told_even_if_its_reversal_has_to_be_repeated(told):
    told_kinds = kinds(told("stand-in", "lifecycle.voids=100%", "incidents[1].duration=9h"))
    assert told_kinds.index("void") < told_kinds.index("reversal-lost")


def test_a_sale_at_the_cut_off_is_approved_before_it_clears(told):
    assert kinds(told("purchase", "start=2026-06-01 21:59:59.9")) == kinds(told("purchase"))


def test_a_debit_card_earns_no_miles(told):
    assert "rewards" not in kinds(told("rewards", "card.product=visa-debit-exempt"))


def test_a_teacher_extends_a_lesson(tmp_path):
    path = tmp_path / "coffee.toml"
    path.write_text(
        'extends = "purchase"\n[Purchase]\nAmount = "4,50"\n'
        '[narration.Merchant_Fee]\ntext = "{provider} takes {Merchant Fee} of {amount}."\n',
        encoding="utf-8-sig",
    )
    (tmp_path / "scenario.toml").write_text('extends = "baseline"', encoding="utf-8")
    story = lessons.play(lessons.load_lesson(path))
    # A small ticket at 2.2%: 0.099 + 0.0258 + 0.1135 + 0.10
    assert "The acquirer takes $0.34 of $4.50." in [step.text for step in story.steps]
    assert lesson_files(tmp_path) == [path]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            "narration.hold.text=Now {amount.__class__}",
            'not a figure. Did you mean "amount"?|Choose',
        ),
        ("narration.hold.text=Now {amount:>999999999}", "not a figure"),
        ("narration.hold.text=Now {ammount}", 'Did you mean "amount"'),
        ("narration.hold.text=Now {amount", "brace with no partner"),
        ("population.cardholders=1000", "give it to fourparty run"),
        ("narration.holds.text=Now", 'not a kind of step. Did you mean "hold"'),
        ("purchase.amount=0", r"between \$0.01"),
        ("amount=5", 'Did you mean "purchase.amount"'),
        ("card.programme=miles", "card.programme.*not known"),
        ("fraud.model=gradient-boosting", "too little to learn from"),
        ('narration.hold.text="{if theif} Now"', 'Did you mean "thief"'),
        ("population.uses_3ds=100%", "population.uses_3ds: changes a whole run"),
        ("fraud.rate=50%", "fraud.rate: changes a whole run"),
        ("traffic.payments_a_month=3", "traffic.payments_a_month: changes a whole run"),
    ],
)
def test_mistakes_are_named(change, message):
    with pytest.raises(InputError, match=message):
        lessons.load_lesson("purchase", [change])


def test_every_figure_can_be_quoted_and_is_documented(told):
    for start in range(0, len(narration.FIGURES), 20):
        blanks = " ".join(f"{{{name}}}" for name in narration.FIGURES[start : start + 20])
        for name in ("purchase", "decline"):
            assert "{" not in told(name, f'narration.to-gateway.text="{blanks}"').steps[1].text
    guide = (Path(__file__).parents[2] / "docs" / "write-a-lesson.md").read_text(encoding="utf-8")
    assert [
        name
        for name in [*narration.FIGURES, *narration.KINDS, *narration.CIRCUMSTANCES]
        if f"`{name}`" not in guide
    ] == []


def test_each_usual_step_is_two_sentences_with_known_figures():
    for kind, script in narration.KINDS.items():
        assert narration.check_template(script.title + script.text)
        assert len(re.findall(r"\.(?: |$)", script.text)) == 2, kind


def test_a_lesson_loads_no_model_that_it_does_not_need():
    script = (
        "import sys; from fourparty.sim import lessons\n"
        "for name in 'purchase', 'fraud-block':\n"
        "    lessons.play(lessons.load_lesson(name))\n"
        "    print('numba' in sys.modules, 'sklearn' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["False False", "True False"]
