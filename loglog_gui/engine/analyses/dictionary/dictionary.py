"""A dictionary as it is typed and kept: a line for each category, such as `Conflict: war, battle*, armed forces`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ...base.errors import LogLogError
from ...base.lazy import lazy
from ...base.settings import Settings, setting
from ...base.values import key_of
from ...base.wording import opening
from ..words.query import Query, parted

MOST_CATEGORIES, MOST_PATTERNS = 1000, 200_000


@dataclass(frozen=True)
class Dictionary(Settings):
    lines: tuple[str, ...] = setting((), "Categories", "Each is a name, a colon, and words parted by commas.")

    @classmethod
    def of(cls, entries: Iterable[tuple[str, str]]) -> Dictionary:
        """From each category's name with some of its words. Names that differ only in case or a last point are one."""
        names: dict[str, str] = {}
        words: dict[str, dict[str, None]] = {}
        for name, text in entries:
            plain = " ".join(name.replace(":", " ").split())
            names.setdefault(key := key_of(plain.rstrip(".")), plain)
            words.setdefault(key, {}).update(dict.fromkeys(parted(text)))
        if len(names) > MOST_CATEGORIES or sum(map(len, words.values())) > MOST_PATTERNS:
            raise LogLogError(
                f"A dictionary may have up to {MOST_CATEGORIES:,} categories and {MOST_PATTERNS:,} words."
            )
        return cls(tuple(f"{names[key]}: {', '.join(own)}" for key, own in words.items() if own))

    @classmethod
    def typed(cls, text: str) -> Dictionary:
        """A line without a name goes on with the category before it."""
        entries: list[tuple[str, str]] = []
        for line in filter(str.strip, text.splitlines()):
            name, colon, words = line.replace("：", ":").partition(":")
            if not (colon and name.strip()) and not entries:
                raise LogLogError(f"“{opening(line, 30)}” has no name. Write it as “Conflict: war, battle”.")
            entries.append((name, words) if colon and name.strip() else (entries[-1][0], line))
        return cls.of(entries)

    @lazy
    def categories(self) -> tuple[Query, ...]:
        lines = (line.partition(":") for line in self.lines)
        return tuple(Query(name, patterns=tuple(parted(words))) for name, _, words in lines)
