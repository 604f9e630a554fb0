"""Labelling for practice, with the file's own labels hidden."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..engine.corpus.settings import NONE
from .labels import LabelsState


class Practice:
    def __init__(self, labels: LabelsState, reworked: Callable[[], object]) -> None:
        """`reworked` is called once the labels have been hidden or brought back."""
        self._labels = labels
        self._session = labels.session
        self._reworked = reworked
        self._class_from = ""  # before the labels were hidden

    def forget(self) -> None:
        self._class_from = ""

    @property
    def is_on(self) -> bool:
        source, sheet = self._session.source, self._labels.sheet
        return bool(source and source.shape.class_from == NONE and sheet and not sheet.corpus.targets.classes)

    def start(self) -> None:
        if source := self._session.source:
            self._class_from = source.shape.class_from
            self._take_classes_from(NONE)

    def stop(self, discard: bool) -> None:
        """Labels that are not discarded stand in place of the file's."""
        if discard:
            self._labels.start_afresh(then=partial(self._take_classes_from, self._class_from))
        else:
            self._take_classes_from(self._class_from)

    def _take_classes_from(self, field: str) -> None:
        if source := self._session.source:
            self._session.rework(replace(source, shape=source.shape.replace(class_from=field)), then=self._reworked)
