"""One pass over every page in a stock Firefox, through WebDriver BiDi."""

import json
import os
import shutil
import subprocess
import time
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

from fourparty.dashboard.pages import PAGES

PATIENCE_SECONDS = 120
# Firefox's own requests. With no name lookups, it can reach nothing but 127.0.0.1.
QUIET = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
}
IDLE = "!document.querySelector('[data-dash-is-loading=true], figure[aria-busy]')"
DRAWN = """[...document.querySelectorAll('figure.plot')]
  .every((figure) => !figure.checkVisibility() || figure.querySelector('.main-svg'))"""


class Firefox:
    """One tab. `faults` has its console errors and its outside requests."""

    def __init__(self, socket):
        self.socket, self.faults = socket, []
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self.send("session.subscribe", events=events, contexts=[self.tab])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            event = reply["params"]
            if event.get("level") == "error":
                self.faults.append(event["text"])
            address = event.get("request", {}).get("url", "")
            if urlsplit(address).hostname not in (None, "127.0.0.1"):
                self.faults.append(address)
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, address):
        self.send("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def run(self, script):
        target = {"context": self.tab}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.run(f"Boolean({condition})"):
            assert time.monotonic() < deadline, (condition, self.faults)
            time.sleep(0.2)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed")
    profile = tmp_path_factory.mktemp("firefox")
    settings = [f'user_pref("{name}", {json.dumps(value)});' for name, value in QUIET.items()]
    (profile / "user.js").write_text("\n".join(settings), encoding="utf-8")
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "ws://" in line)
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_the_menu_leads_to_every_page_whole(firefox, dashboard):
    firefox.open(f"{dashboard}/?run=small")
    firefox.wait_for("document.querySelector('nav a')")
    for number, entry in enumerate(PAGES):
        firefox.run(f"document.querySelectorAll('nav a')[{number}].click()")
        firefox.wait_for(f"document.title == '{entry.title} · fourparty' && {IDLE} && {DRAWN}")
        assert firefox.run("document.querySelector('h1').innerText") == entry.title
        assert firefox.run("document.querySelector('#page [role=alert]')?.innerText") is None
        assert firefox.run("document.documentElement.scrollWidth <= innerWidth")
    assert not firefox.faults


def test_a_lesson_steps_on_and_a_choice_is_restored(firefox, dashboard):
    firefox.open(f"{dashboard}/learn?run=small&lesson=purchase")
    firefox.wait_for("document.querySelector('.player .primary')")
    firefox.run("document.querySelector('.player .primary').click()")
    assert firefox.run("location.hash") == "#step=2"
    firefox.open(f"{dashboard}/money?run=small&party=issuer:2")
    firefox.wait_for("document.querySelector('#money-statement')?.innerText.includes('Issuer 2')")
    assert not firefox.faults
