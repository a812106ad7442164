"""Time the opening of each lesson from the Learn page's list, and of one payment, in Chromium.

Usage: lessons.py RUN_DIR

Times are on the wall clock, from the click to the page's last change, so keep the machine idle.
"""

import sys
from pathlib import Path

from pages import dashboard, settle

if __name__ == "__main__":
    with dashboard(Path(sys.argv[1])) as (page, address):
        for path, links in [("learn", ".lessons a"), ("payments", "tr:last-child a")]:
            page.goto(address + path)
            settle(page)
            for link in page.locator(links).all():
                link.click()
                seconds = settle(page)
                print(f"{page.inner_text('h1'):40}{seconds:6.2f} s")
                page.go_back()
