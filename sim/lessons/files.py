"""Finding and reading lesson files."""

from contextlib import suppress
from pathlib import Path

from ...core.errors import InputError
from ...core.settings import read_toml, slug
from ..scenario.files import (
    BUILT_IN,
    Overrides,
    find_scenario,
    load_scenario,
    override,
    parse_overrides,
    read_layers,
)
from ..scenario.schema import Scenario
from .settings import Lesson

LESSONS = BUILT_IN / "lessons"
DEFAULTS = Path(__file__).with_name("defaults.toml")


def load_lesson(source: str | Path = "purchase", overrides: Overrides = ()) -> Lesson:
    """The lesson in a file or with a built-in name, with some settings changed."""
    written = read_layers(find_scenario(source, shelf=LESSONS), Lesson, LESSONS)
    changes, data = parse_overrides(overrides), read_toml(DEFAULTS)
    for key, value in [*written.items(), *changes]:
        data = override(data, key, value, Lesson)
    changed = ", ".join(dict.fromkeys(key for key, _ in changes))
    return Lesson.check(data, f"{source} with {changed} changed" if changes else source)


def built_in_lessons() -> list[Lesson]:
    """In the order in which they are best taught."""
    return sorted(map(load_lesson, LESSONS.glob("*.toml")), key=lambda lesson: lesson.position)


def lesson_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.toml")) if is_lesson(path)]


def is_lesson(source: str | Path) -> bool:
    """It is a built-in lesson, extends one, or has a key that only lessons have."""
    with suppress(InputError):  # the user's own rewards.toml may share a lesson's name
        load_scenario(source)
        return False
    try:
        path = find_scenario(source, shelf=LESSONS)
        data = {slug(key): value for key, value in read_toml(path).items()}
    except InputError:  # a file that cannot be read may be anything
        return False
    own_keys = set(map(slug, Lesson.model_fields.keys() - Scenario.model_fields.keys()))
    built_in = {file.stem for file in LESSONS.glob("*.toml")}
    return bool(own_keys & data.keys()) or slug(data.get("extends")) in built_in
