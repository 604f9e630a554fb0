"""What the JSON members of a sound archive look like, so that a reader's failure can be put down to the file or not.

They are consulted only after a failure. List the keys whose absence or type would make a reader fail.
"""

from collections.abc import Callable
from typing import Any

from ..classifiers.registry import CLASSIFIERS
from ..distributions.registry import FAMILIES


def conforms(value: Any, schema: Any) -> bool:
    """A schema is a type, a set of strings, [each item], (item, item), {key: its value} or a test."""
    match schema:
        case type():
            return schema is object or type(value) is schema
        case set():
            return isinstance(value, str) and value in schema
        case list():
            return isinstance(value, list) and all(conforms(item, schema[0]) for item in value)
        case tuple():
            return isinstance(value, list) and len(value) == len(schema) and all(map(conforms, value, schema))
        case dict():
            return isinstance(value, dict) and all(key in value and conforms(value[key], schema[key]) for key in schema)
    return bool(schema(value))


def _either(*schemas: Any) -> Callable[[Any], bool]:
    return lambda value: any(conforms(value, schema) for schema in schemas)


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


def _is_paths(value: Any) -> bool:
    return isinstance(value, dict) and conforms(list(value.values()), [str])


def _is_predictor(value: Any) -> bool:
    members = [lambda member: conforms(member, {"share": _NUMBER}) and _is_predictor(member)]
    linear = {"kind": {"linear", "linear-with-encoder"}, "weighting": str}
    calibrated = {"kind": {"calibrated"}, "of": _is_predictor}
    return _either(linear, calibrated, {"kind": {"loglog-nb", "delta"}}, {"kind": {"ensemble"}, "members": members})(
        value
    )


def _is_model(value: Any) -> bool:
    if conforms(value, {"kind": {"distribution"}}):
        return conforms(value, {"text": dict, "card": dict, "family": set(FAMILIES)})
    return conforms(value, {"text": dict, "card": dict, "classes": [str]}) and _is_predictor(value)


_NUMBER = _either(int, float)
_NULL = type(None)
_SOURCE = {"path": str, "test": str, "reading": dict, "shape": dict, "relative": _is_paths}
_CLASSIFIER = {"name": set(CLASSIFIERS), "settings": dict}
_TRIAL = {
    "converged": bool,
    "seconds": _NUMBER,
    "size": int,
    "losses": [_NUMBER],
    "recipe": [(str, _NUMBER)],
    "tuning": _either(_NULL, {"setting": str, "values": [_NUMBER], "accuracies": [_NUMBER]}),
}
_WORK = {"source": _SOURCE, "fingerprint": str, "text": dict, "evaluation": dict}
_PROJECT = {
    **_WORK,
    "pinned": [_either(str, {"text": str, "is_regex": bool})],
    "classifiers": [_CLASSIFIER],
    "runs": _is_count,
    "origin": str,
}

_LATER = "shares", "encoder", "themes"  # objects that older projects lack
# By the member's name, without its folder and ending.
MEMBERS: dict[str, Any] = {
    "model": _is_model,
    "project": lambda value: conforms(value, _PROJECT) and all(isinstance(value.get(key, {}), dict) for key in _LATER),
    "run": {
        **_WORK,
        "number": int,
        "splits": lambda value: _is_count(value) and value > 0,
        "description": str,
        "notes": [str],
        "failures": [str],
        "classes": [str],
        "results": [{**_CLASSIFIER, "probabilistic": bool, "has_model": bool, "trials": [_TRIAL]}],
    },
    "batch": {"source": _SOURCE, "result": _either(_NULL, (int, int)), "file": str},
    "documents": {"ids": [str], "fingerprint": str},
    "ids": lambda value: conforms(value, [str]) and len(value) > 0,
}
