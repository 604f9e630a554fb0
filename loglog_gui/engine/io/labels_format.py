"""An edit of labels as JSON, in a project or a journal. docs/file-formats.md is the specification."""

from dataclasses import fields
from typing import Any

from ..targets.edits import Edit
from ..targets.marks import Choice, Giver, Key, Mark
from .archive import Damaged
from .schemas import conforms

_BLANK = {each.name: each.default for each in fields(Mark)}
_MARK = {name: type(value) for name, value in _BLANK.items()} | {
    "by": set(Giver),
    "chosen": set(Choice),
    "turn": lambda turn: type(turn) is int and 0 <= turn < 2**31,
}
_TEXTS = ("what", "undoes", "redoes", "id", "time")
_EDIT = dict.fromkeys(_TEXTS, str) | {
    "marks": [(str, str, str, dict)],
    "names": lambda names: names is None or (conforms(names, [(str, str)]) and all(map(all, names))),
}


def edit_json(edit: Edit) -> dict[str, Any]:
    marks = [
        [*key, {name: value for name, value in vars(mark).items() if value != _BLANK[name]}]
        for key, mark in edit.marks.items()
    ]
    names = None if edit.names is None else list(edit.names.items())
    return {name: getattr(edit, name) for name in _TEXTS} | {"marks": marks, "names": names}


def _mark(saved: dict[str, Any]) -> Mark:
    if not all(name in _MARK and conforms(value, _MARK[name]) for name, value in saved.items()):
        raise Damaged("a label is not well formed")
    kinds: dict[str, Any] = {
        "by": Giver(saved.get("by", Giver.FILE)),
        "chosen": Choice(saved.get("chosen", Choice.NONE)),
    }
    return Mark(**saved | kinds)


def edit_from_json(saved: Any) -> Edit:
    if not conforms(saved, _EDIT):
        raise Damaged("an edit is not well formed")
    marks = {Key(*key): _mark(mark) for *key, mark in saved["marks"]}
    names = None if saved["names"] is None else dict(saved["names"])
    return Edit(marks=marks, names=names, **{name: saved[name] for name in _TEXTS})
