"""What the architecture page says of the source as a whole."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = ("cli", "dashboard", "sim", "actors", "fees", "fraud", "core")
FILES = [file.relative_to(ROOT) for folder in FOLDERS for file in (ROOT / folder).rglob("*.py")]
TREES = {file: ast.parse((ROOT / file).read_bytes()) for file in FILES}


def name_of(path):
    return ".".join(("fourparty", *path.with_suffix("").parts)).removesuffix(".__init__")


def test_no_import_goes_in_a_circle():
    """Imports within functions, and those for type checking alone, count too."""
    modules = {name_of(file): set() for file in FILES}
    for file, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                source = resolve_name("." * node.level + (node.module or ""), name_of(file.parent))
                inner = (f"{source}.{alias.name}" for alias in node.names)
                modules[name_of(file)] |= {each if each in modules else source for each in inner}
    assert set(TopologicalSorter(modules).static_order()) >= modules.keys()  # or it names a circle


def test_no_two_public_classes_share_a_name():
    classes = (n for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    names = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_actor_reads_a_trail():
    """It may write on one, and pass one on."""
    for name in ("actor", "pos", "gateway", "processor", "network", "issuer", "policies"):
        for node in ast.walk(TREES[Path("actors", f"{name}.py")]):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value).endswith("trail"):
                assert isinstance(node.ctx, ast.Store), f"{name}.py reads {ast.unparse(node)}"
