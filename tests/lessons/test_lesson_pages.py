import pytest

from fourparty.sim import lessons
from fourparty.sim.lessons.files import LESSONS

# Whatever does not fit its place on the projector, or runs into its neighbour.
CLIPPED = """() => [document.documentElement, ...document.querySelectorAll(
    'dialog .scroller, .words, .changes, .parties, .party, .outcome, .sequence b')]
  .filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
  .map((e) => e.className + ': ' + e.textContent.slice(0, 40))"""


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.mark.parametrize("name", sorted(path.stem for path in LESSONS.glob("*.toml")))
def test_each_lesson_steps_through_on_a_projector(visit, told, name):
    page = visit(f"/learn?run=small&lesson={name}")
    for number, step in enumerate(told(name).steps, 1):
        shown = page.evaluate(
            f"[document.querySelector('.words h2').textContent, location.hash, ({CLIPPED})()]"
        )
        assert shown == [step.title, f"#step={number}" if number > 1 else "", []]
        page.keyboard.press("ArrowRight")
    for question in page.locator(".questions summary").all():
        question.click()
    assert told(name).questions[0][1] in page.inner_text(".questions")
    assert page.evaluate(CLIPPED) == []


def test_a_class_uses_the_controls(visit, expect):
    page = visit("/learn")
    expect(page.locator(".lessons a")).to_have_count(len(lessons.built_in_lessons()))
    page.get_by_text("1. A card purchase").click()
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Open the message").click()
    expect(page.locator("dialog pre")).to_contain_text("400000******0002")
    expect(page.locator("dialog")).to_contain_text("Merchant category")
    assert page.evaluate(CLIPPED) == []
    page.keyboard.press("Escape")
    page.locator(".term", has_text="gateway").click()
    expect(page.locator("dialog")).to_contain_text("holds no money")
    page.keyboard.press("Escape")

    page.keyboard.press("End")
    page.get_by_label("Amount", exact=True).fill("200")
    page.keyboard.press("Enter")
    expect(page.locator(".totals")).to_contain_text("+$195.50")
    page.locator("#learn-plan").click()
    page.get_by_role("option", name="Square Free").click()
    expect(page.locator(".totals")).to_contain_text("+$194.65")  # 2.6% + $0.15
    page.reload()
    expect(page.locator(".words h2")).to_have_text("Who ended with what")
    with page.expect_download() as saved:
        page.get_by_text("HTML").click()
    assert "+$194.65" in saved.value.path().read_text(encoding="utf-8")


def test_play_advances_by_itself(visit, page, expect):
    page.clock.install()
    visit("/learn?run=small&lesson=decline#step=3")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(120_000)
    expect(page.locator(".words h2")).to_have_text("Who ended with what")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_mistakes_show_on_the_page(visit, expect):
    for query, message in [
        ("lesson=purchase&amount=lots", "is not an amount"),
        ("lesson=../baseline.toml", "There is no lesson called"),
    ]:
        expect(visit(f"/learn?run=small&{query}").get_by_role("alert")).to_contain_text(message)


def test_a_teachers_file_is_listed(visit, dashboard_folder, expect):
    path = dashboard_folder / "coffee.toml"
    path.write_text('extends = "purchase"\ntitle = "<i>Coffee</i>"', encoding="utf-8")
    page = visit("/learn")
    page.get_by_text("<i>Coffee</i>").click()
    expect(page.locator("h1")).to_have_text("<i>Coffee</i>")
    path.unlink()


def test_a_payment_is_found_and_opened(visit, small_run, expect):
    frauds = small_run.payments.query("is_fraud and amount_minor >= 1000").payment_id
    page = visit("/payments?run=small&show=fraud")
    page.get_by_label("Smallest amount").fill("$10")
    expect(page.locator("#payments-found h3")).to_have_text(f"{len(frauds):,} attempts")
    with page.expect_download() as saved:
        page.get_by_text("CSV").click()
    assert saved.value.path().read_text("utf-8").splitlines()[1].startswith(f"{frauds.iloc[0]},")
    page.get_by_role("link", name="Next").click()
    page.get_by_role("link", name=str(frauds.iloc[20]), exact=True).click()
    expect(page.locator("h1")).to_have_text(f"Payment {frauds.iloc[20]}")
    for title in ("Timing by hop", "Fraud score", "Fee rules"):
        expect(page.get_by_role("heading", name=title)).to_be_visible()
    page.get_by_role("link", name="All payments").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of")

    page.get_by_label("Card id").fill("999,999")
    expect(page.locator("#payments-found")).to_contain_text("No attempt matches")
    page.get_by_label("Day").fill("01/02/2026")
    expect(page.get_by_role("alert")).to_contain_text("day first or month first")
    expect(page.get_by_label("Day")).to_have_attribute("aria-invalid", "true")


def test_a_declined_attempt_links_to_the_one_that_followed(visit, small_run, expect):
    first = small_run.payments.query("retried and response_code == '51'").iloc[0]
    second = small_run.payments.query("purchase_id == @first.purchase_id").iloc[1]
    page = visit(f"/payments?run=small&id={first.payment_id}")
    expect(page.locator(".stage > header")).to_contain_text("Insufficient funds; tried again")
    page.get_by_role("link", name="Attempt 2").click()
    expect(page.locator("h1")).to_have_text(f"Payment {second.payment_id}")
