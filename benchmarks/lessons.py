"""Time the opening of each lesson from the Learn page's list, and of one payment, in Chromium.

Usage: lessons.py RUN_DIR

Times are on the wall clock, from the click to the page's last change, so keep the machine idle.
"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from pages import WATCH, served, settle
from playwright.sync_api import sync_playwright


def time_stories(program: Path, run_folder: Path) -> Iterator[tuple[str, float]]:
    with served(program, run_folder) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(WATCH)
        for path, links in [("learn", ".lessons a"), ("payments", "tr:last-child a")]:
            page.goto(address + path)
            settle(page)
            for link in page.locator(links).all():
                link.click()
                seconds = settle(page)
                yield page.inner_text("h1"), seconds
                page.go_back()


if __name__ == "__main__":
    for name, seconds in time_stories(
        Path(sys.executable).with_name("fourparty"), Path(sys.argv[1])
    ):
        print(f"{name:40}{seconds:6.2f} s")
