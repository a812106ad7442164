"""Time every page of the dashboard, and its main controls, in Chromium.

Usage: pages.py RUN_DIR

A time runs from the click to the page's last change, on the wall clock, so keep the machine idle.
Each page is timed on its first visit to a new server, the overview with the browser's own start.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

FOURPARTY = Path(sys.executable).with_name("fourparty")
WATCH = """
window.watch = {start: 0, changed: 0, waiting: 0, bytes: 0};
const note = () => { watch.changed = performance.now(); };
new MutationObserver(note).observe(document, {subtree: true, childList: true, characterData: true});
for (const kind of ["click", "keydown", "input"])
  addEventListener(kind, () => { watch.start = watch.changed = performance.now(); }, true);
const plainFetch = fetch;
window.fetch = async (...request) => {
  watch.waiting++;
  const response = await plainFetch(...request);
  watch.bytes += Number(response.headers.get("content-length"));
  watch.waiting--;
  note();
  return response;
};
"""
SETTLED = """document.querySelector("h1") && !document.querySelector("figure[aria-busy]")
  && !watch.waiting && performance.now() - watch.changed > 700"""
# Lists and sliders are found on each page. Text boxes need to be told what to type.
TYPED = {"Fees": ("Card sales a month", "80000"), "Payments": ("Smallest amount", "500")}


def time_pages(run_folder: Path) -> tuple[list[tuple[str, float, int]], list[tuple[str, float]]]:
    """Each page's name, seconds and bytes of data, and each control's name and seconds."""
    pages, controls = [], []
    with dashboard(run_folder) as (page, address):
        page.goto(address)
        settle(page)
        for number, name in enumerate(page.locator("nav a").all_inner_texts()):
            if number:
                page.evaluate("watch.bytes = 0")
                page.locator("nav").get_by_role("link", name=name).click()
            pages.append((name, settle(page), page.evaluate("watch.bytes")))
            for label, use in controls_of(page, name):
                use()
                controls.append((f"{name}: {label}", settle(page)))
    return pages, controls


@contextmanager
def dashboard(run_folder: Path) -> Iterator[tuple[Page, str]]:
    """A blank page that watches for changes, and the address of a new server."""
    command = [FOURPARTY, "dashboard", run_folder, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                address = re.search(r"http://\S+", server.stdout.readline())[0]
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 720})
                page.set_default_timeout(120_000)
                page.add_init_script(WATCH)
                yield page, address
        finally:
            server.terminate()


def settle(page: Page) -> float:
    page.wait_for_function(SETTLED, polling=100)
    assert not (errors := page.get_by_role("alert").all_inner_texts()), errors
    return page.evaluate("watch.changed - watch.start") / 1000


def controls_of(page: Page, name: str) -> Iterator[tuple[str, Callable[[], None]]]:
    for select in page.locator("main .mantine-Select-root:visible").all()[:5]:
        yield select.locator("label").inner_text(), partial(choose_another, page, select)
    for slider in page.get_by_role("slider").all():
        yield slider.get_attribute("aria-label") or "slider", partial(slider.press, "ArrowLeft")
    if name in TYPED:
        label, text = TYPED[name]
        yield label, partial(page.get_by_label(label).fill, text)


def choose_another(page: Page, select: Locator) -> None:
    select.locator("input").first.click()
    page.get_by_role("option", selected=False).first.click()


if __name__ == "__main__":
    pages, controls = time_pages(Path(sys.argv[1]))
    for name, seconds, data_bytes in pages:
        print(f"{name:40}{seconds:6.2f} s{data_bytes / 1000:8.0f} kB")
    for name, seconds in controls:
        print(f"{name:40}{seconds:6.2f} s")
