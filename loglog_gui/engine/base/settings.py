"""Settings, each declared once. Forms, flags and saved files all derive from the declaration."""

from __future__ import annotations

import csv
import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self, TypeVar, cast

from .errors import LogLogError

Value = bool | int | float | str | tuple[str, ...]
V = TypeVar("V", bound=Value)
TRUTH = {"yes": True, "true": True, "on": True, "1": True, "no": False, "false": False, "off": False, "0": False}


def comma_list(text: str) -> tuple[str, ...]:
    """An item that holds a comma is written in quotation marks."""
    items = (item.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for item in row)
    return tuple(filter(None, items))


@dataclass(frozen=True)
class Setting:
    default: Value
    label: str
    help: str
    bounds: tuple[float, float] | None = None
    choices: Mapping[str, str] | None = None  # value → how the window shows it
    zero: str = ""  # what 0 stands for, such as "No limit"
    last: bool = False  # listed after the settings that subclasses add
    name: str = ""

    @property
    def key(self) -> str:
        """The spelling on the command line."""
        return self.name.replace("_", "-")

    def parse(self, text: str) -> Value:
        kind = type(self.default)
        try:
            if kind is bool:
                return TRUTH[text.strip().lower()]
            if kind is int:
                return int(text)
            if kind is float:
                return float(text)
        except (KeyError, ValueError):
            raise self._refusal(text) from None
        if kind is tuple:
            return comma_list(text)
        return text.strip().lower() if self.choices else text

    def format(self, value: Value) -> str:
        """The inverse of `parse`."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, tuple):
            quoted = ('"' + item.replace('"', '""') + '"' if set(item) & set(',"') else item for item in value)
            return ", ".join(quoted)
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def checked(self, value: Any) -> Value:
        kind: Any = type(self.default)
        if kind is float and type(value) is int:
            return self.checked(float(value))
        if kind is tuple and type(value) is list:
            return self.checked(tuple(value))
        if (
            type(value) is not kind
            or (kind is tuple and not all(isinstance(item, str) for item in value))
            or (self.choices and value not in self.choices)
            or (self.bounds and not self.bounds[0] <= value <= self.bounds[1])
        ):
            raise self._refusal(value)
        return cast(Value, value)

    def _refusal(self, value: object) -> LogLogError:
        kinds = {bool: "yes or no", int: "a whole number", float: "a number", str: "text", tuple: "a list"}
        wanted = f"one of {', '.join(self.choices)}" if self.choices else kinds[type(self.default)]
        if self.bounds:
            wanted += " from {:,.10g} to {:,.10g}".format(*self.bounds)
        return LogLogError(f"{self.label} (--{self.key}) must be {wanted}, not “{value}”.")


def setting(default: V, label: str, help: str, **options: Any) -> V:
    """`options` are further fields of `Setting`."""
    declared = Setting(default, label, help, **options)
    return dataclasses.field(default=default, metadata={"setting": declared})


@dataclass(frozen=True)
class Settings:
    """Base of every group of settings. An instance that exists is valid."""

    def __post_init__(self) -> None:
        for declared in self.declared():
            object.__setattr__(self, declared.name, declared.checked(getattr(self, declared.name)))

    @classmethod
    @cache
    def declared(cls) -> tuple[Setting, ...]:
        fields = sorted(dataclasses.fields(cls), key=lambda field: field.metadata["setting"].last)
        return tuple(dataclasses.replace(field.metadata["setting"], name=field.name) for field in fields)

    @classmethod
    def declaration(cls, key: str) -> Setting:
        for declared in cls.declared():
            if declared.key.lower() == key.strip().replace("_", "-").lower():
                return declared
        known = ", ".join(declared.key for declared in cls.declared()) or "none"
        raise LogLogError(f"There is no setting “{key}” here. The settings are: {known}.")

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """Missing names take their defaults, which is how older files keep opening."""
        return cls(**{cls.declaration(name).name: value for name, value in values.items()})

    def to_json(self) -> dict[str, Value]:
        return dataclasses.asdict(self)

    def replace(self, **values: Any) -> Self:
        return dataclasses.replace(self, **values)

    def unused(self) -> set[str]:
        """The settings that the others make irrelevant, which a form hides."""
        return set()

    def changes(self) -> list[tuple[Setting, Value]]:
        """The settings that differ from their defaults."""
        values = ((declared, getattr(self, declared.name)) for declared in self.declared())
        return [(declared, value) for declared, value in values if value != declared.default]
