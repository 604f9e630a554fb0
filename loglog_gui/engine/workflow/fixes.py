"""Applying what a remark proposes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from ..base.settings import Settings
from ..base.wording import joined
from ..corpus.report import NO_FIX, Fix, Remark
from ..corpus.settings import Source
from ..text.settings import TextSettings

S = TypeVar("S", bound=Settings)


def with_fix(fix: Fix, source: Source, text: TextSettings) -> tuple[Source, TextSettings]:
    def changed(settings: S) -> S:
        names = {declared.name for declared in settings.declared()}
        return settings.replace(**{name: value for name, value in fix.changes if name in names})

    return replace(source, reading=changed(source.reading), shape=changed(source.shape)), changed(text)


def described(fix: Fix) -> str:
    """The text settings that it changes, so that the user can find them again."""
    labels = [f"“{each.label}”" for each in TextSettings.declared() if each.name in dict(fix.changes)]
    return f"Sets {joined(labels)} on the Text tab." if labels else ""


def headline(remarks: Iterable[Remark]) -> tuple[str, Fix]:
    """The one thing to say beside a corpus, and the fix for it. All that the text itself needs is one fix."""
    notable = sorted((remark for remark in remarks if remark.notable), key=lambda remark: remark.fix is None)
    if not notable:
        return "", NO_FIX
    if not (notable[0].fix and notable[0].fix.subject):
        return notable[0].reason, notable[0].fix or NO_FIX
    fixes = [remark.fix for remark in notable if remark.fix and remark.fix.subject]
    changes = tuple(change for fix in fixes for change in fix.changes)
    return f"The text has {joined([fix.subject for fix in fixes])}.", Fix("Treat properly", changes)
