"""The manual's examples print what they did, its links work, and generated pages are current."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import pytest

from fourparty.sim.store.versions import installed, made_with

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(r"(?:`([\w./-]+)`:\s*)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
_FEATURES = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
PLATFORM = f"# {made_with(installed())}; {sys.platform}; {_FEATURES}"


def saved_copy(page):
    return ROOT / "tests" / "manual" / f"{page.stem}.txt"


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def has_examples(page):
    return any(language in ("sh", "python") for _, language, _ in blocks(page))


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="the examples need bash")
@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_print_their_saved_output_in_an_empty_folder(page, tmp_path):
    """A block that follows "`name`:" is a file to save. Others in sh or python are run."""
    programs = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    env |= {"COLUMNS": "100", "PYTHONIOENCODING": "utf-8"}
    printed = [PLATFORM]
    for name, language, code in blocks(page):
        if Path(name).suffix in (".toml", ".csv", ".py") and language != "sh":
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(code, encoding="utf-8")
        elif language in programs:
            command = [*programs[language], code]
            done = subprocess.run(
                command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
            )
            assert done.returncode == 0, f"{code}\n{done.stderr}"
            printed += [line.rstrip() for line in done.stdout.splitlines()]
    if os.environ.get("FOURPARTY_SAVE_OUTPUT"):
        saved_copy(page).write_text("\n".join(printed) + "\n", encoding="utf-8")
    saved = saved_copy(page).read_text(encoding="utf-8").splitlines()
    if saved[0] == PLATFORM:
        assert printed == saved
    else:  # other libraries or another processor round differently, so only the words must agree
        words = [re.findall(r"[A-Za-z]{3,}", " ".join(lines[1:])) for lines in (printed, saved)]
        assert SequenceMatcher(None, *words, autojunk=False).quick_ratio() > 0.9


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_output_that_a_page_shows_is_what_its_examples_print(page):
    shown = [
        line for _, kind, text in blocks(page) if kind == "output" for line in text.splitlines()
    ]
    printed = saved_copy(page).read_text(encoding="utf-8").splitlines() if shown else []
    assert [line for line in shown if line.split() not in map(str.split, printed)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_source_files_that_a_page_names_exist(page):
    folders = "cli|dashboard|sim|actors|fees|fraud|core|scenarios|tests|benchmarks|docs"
    named = re.findall(rf"`((?:{folders})/[\w/.]*)`", page.read_text(encoding="utf-8"))
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES if f"docs/{page.name}" not in readme] == []


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run python docs/make_reference.py"
