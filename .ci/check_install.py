"""Install fourparty as a user would, outside the checkout, and use it.

Usage: check_install.py [REQUIREMENT], such as git+file:///path. The default is a fresh wheel.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parent.parent


def output(*command: object, cwd: Path) -> str:
    words = list(map(str, command))
    return subprocess.run(words, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_wheel(folder: Path) -> Path:
    """From a copy, so that files left by an earlier build cannot hide missing ones."""

    def leftovers(place: str, names: list[str]) -> set[str]:
        at_root = ["build", "runs"] if Path(place) == ROOT else []
        return shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", *at_root)(place, names)

    source = shutil.copytree(ROOT, folder / "source", ignore=leftovers)
    output(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=folder)
    return next(folder.glob("*.whl"))


def use(fourparty: Path, folder: Path) -> None:
    summary = json.loads(output(fourparty, "run", "--json", cwd=folder))
    assert summary["audit"]["passed"]
    assert json.loads(output(fourparty, "trace", "purchase", "--json", cwd=folder))["steps"]
    command = [fourparty, "dashboard", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.findall(r"http://[\d.:]+", server.stdout.readline())[0]
            page = urlopen(address).read().decode()
            for path in re.findall(r'(?:src|href)="(/[^"]+)"', page):
                assert urlopen(address + path).status == 200
        finally:
            server.terminate()
    print(
        f"The installed package ran {summary['payments']:,} payments, a lesson and the dashboard."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="déjà vu ") as name:
        folder = Path(name)
        venv.create(folder / "env", with_pip=True)
        programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
        requirement = sys.argv[1] if len(sys.argv) > 1 else build_wheel(folder)
        output(programs / "python", "-m", "pip", "install", requirement, cwd=folder)
        use(programs / "fourparty", folder)
