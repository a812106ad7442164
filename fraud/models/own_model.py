"""A user's own estimator, named on the command line. A scenario file can never name one."""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from ...core.errors import InputError, suggest
from ..settings import Model


def load_model(text: str) -> Model | Any:
    """A model on offer by its name, or the estimator at `module:name` or `file.py:name`.

    The name may hold an estimator, or a class or function that makes one with no arguments.
    """
    place, colon, name = (part.strip() for part in text.rpartition(":"))
    if text.strip().endswith(".py"):
        raise InputError(f"Add the estimator's name, as in {text.strip()}:model.", source="--model")
    if not colon:
        try:
            return Model.parse(text)
        except InputError as error:
            raise InputError(f"{error} Your own is file.py:name.", source="--model") from None
    try:
        module = _import(place)
        if not hasattr(module, name):
            names = [known for known in vars(module) if not known.startswith("_")]
            raise InputError(f'has no "{name}". {suggest(name, names)}', source=place)
        found = getattr(module, name)
        is_maker = isinstance(found, type) or (callable(found) and not hasattr(found, "fit"))
        return check_estimator(found() if is_maker else found, text)
    except InputError:
        raise
    except Exception as error:
        lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename.endswith(place)]
        where = f"line {lines[-1]}: " if lines else ""
        problem = f"{where}cannot be loaded. {type(error).__name__}: {error}"
        raise InputError(problem, source=place) from error


def check_estimator(estimator: Any, source: str) -> Any:
    answers = "predict_proba", "decision_function", "predict", "score_samples"
    can_score = any(hasattr(estimator, name) for name in answers)
    if hasattr(estimator, "fit_predict") and not can_score:
        raise InputError(
            "cannot score payments that it was not fitted on. For LocalOutlierFactor, set"
            " novelty=True.",
            source=source,
        )
    if not (hasattr(estimator, "fit") and can_score):
        raise InputError(
            f"is a {type(estimator).__name__}, not a classifier. It needs fit and predict_proba.",
            source=source,
        )
    return estimator


def _import(place: str) -> ModuleType:
    path = Path(place if place.endswith(".py") else f"{place}.py")
    spec = spec_from_file_location(f"own_model_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        if place.endswith(".py"):
            raise InputError("is not a file. Check the path.", source=place)
        return import_module(place)
    sys.path.append(str(path.resolve().parent))  # so that it can import its neighbours
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
