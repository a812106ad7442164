"""The one error that bad input raises, and the wording that goes with it."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. Each problem names its place and its fix."""

    def __init__(self, *problems: str, source: object = None) -> None:
        self.problems = [f"{source}: {problem}" if source else problem for problem in problems]
        super().__init__("\n".join(self.problems))

    def within(self, source: object) -> "InputError":
        """The same problems, each placed in `source` unless it already names it."""
        place = f"{source}: "
        return InputError(*(place + problem.removeprefix(place) for problem in self.problems))

    def labelled(self, labels: Mapping[str, str]) -> "InputError":
        """The same problems, where one that is placed at a key in `labels` begins with its label.

        The label is place enough, so whatever came before the key is dropped.
        """

        def relabel(problem: str) -> str:
            places = problem.split(": ")[:-1]
            for depth, key in enumerate(places, 1):
                if key in labels:
                    return f"{labels[key]}: {problem.split(': ', depth)[-1]}"
            return problem

        return InputError(*map(relabel, self.problems))


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for a word that is not among the known ones."""
    choices = list(known)
    if close := get_close_matches(word.lower(), choices, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"Choose from: {', '.join(choices)}."
