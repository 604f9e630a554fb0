"""Taking the labels and the model away, and the rarer things behind More."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ...app.labelling import LabellingState
from ...app.projects import PROJECT_SUFFIX
from ...engine.base.wording import counted
from ...engine.corpus.settings import Source
from ...engine.corpus.shaping.targets import LabelSource
from ...engine.workflow.export import MODEL_SUFFIX
from ...engine.workflow.tables import TABLE_SUFFIXES
from .. import dialogs
from ..corpus.table_dialog import ask_for_source
from ..dialogs import ask
from ..earlier_dialog import show_unmatched
from ..widgets.basics import button
from ..widgets.exporter import Exporter, Offer
from ..widgets.layouts import row

SECOND = "A second person's labels"


Item = tuple[str, Callable[[], object], object]  # its text, what it does, and whether it can


def _fill(menu: QMenu, groups: list[list[Item]]) -> None:
    menu.clear()
    for group in groups:
        menu.addSeparator()
        for text, action, enabled in group:
            menu.addAction(text, action).setEnabled(bool(enabled))


class Outputs(QWidget):
    def __init__(self, labelling: LabellingState) -> None:
        super().__init__()
        self._labelling = labelling
        self._labels = labelling.labels
        self.exporter = Exporter(labelling.jobs, lambda: None, self._offer)
        self.exporter.hide()  # its formats are in the menu
        self.export, self.export_menu = self._menu_button("Export", self._fill_export_menu)
        self.more, self.menu = self._menu_button("More", self._fill_menu)
        self.setLayout(row(self.export, self.more, self.exporter))

    def _menu_button(self, text: str, fill: Callable[[], object]) -> tuple[QPushButton, QMenu]:
        made = button(f"{text}     ", None)
        made.setAccessibleName(text)
        menu = QMenu(made)
        menu.aboutToShow.connect(fill)
        made.setMenu(menu)
        return made, menu

    def _fill_export_menu(self) -> None:
        labelling = self._labelling
        has_weights = labelling.can_train and labelling.session.dataset and not labelling.session.dataset.encoded
        items: list[Item] = [
            ("Export labels…", self.export_labels, True),
            ("Export model…", partial(self.exporter.export, MODEL_SUFFIX), labelling.can_train),
            ("Export the model as ONNX…", partial(self.exporter.export, "onnx"), has_weights),
            ("Export the model's numbers as CSV…", partial(self.exporter.export, "csv"), has_weights),
        ]
        _fill(self.export_menu, [items])

    def _fill_menu(self) -> None:
        labelling, labels, store = self._labelling, self._labels, self._labels.store
        assert store
        shows = labelling.shows_model
        groups: list[list[Item]] = [
            [
                ("Import a second person's labels…", self.choose_second, True),
                ("Import a second person's folder…", self.choose_second_folder, True),
            ],
            [
                ("Accept the model's suggestions…", self.accept_suggestions, len(labelling.acceptable())),
                (
                    f"{'Hide' if shows else 'Show'} the model's suggestions",
                    partial(labelling.show_model, not shows),
                    True,
                ),
            ],
            [
                ("List the labels that match no document…", partial(show_unmatched, self, labels), store.unmatched),
                ("Practise without the labels", labelling.practice.start, store.corpus.targets.classes),
                ("Start afresh…", self.start_afresh, store.log.annotations or store.log.names),
            ],
        ]
        _fill(self.menu, groups)

    @property
    def _name(self) -> str:
        return self._labelling.snapshot.corpus.documents.name if self._labelling.snapshot else ""

    def _offer(self) -> Offer | None:
        return (f"{self._name} model", self._labelling.model_maker()) if self._labelling.can_train else None

    def export_labels(self) -> None:
        dialogs.save(self, self._labelling.jobs, self._labelling.labels_output(f"{self._name} labelled"))

    def choose_second(self) -> None:
        kinds = dialogs.name_filter("Tables, zips and projects", (*TABLE_SUFFIXES, "zip", PROJECT_SUFFIX))
        dialogs.choose_file(self, SECOND, kinds, self._import)

    def choose_second_folder(self) -> None:
        dialogs.choose_folder(self, SECOND, self._import)

    def _import(self, path: Path) -> None:
        if path.suffix.lower() == f".{PROJECT_SUFFIX}":
            self._labels.import_second(Source(str(path)))
        else:
            columns = self._labelling.snapshot.corpus.documents.columns.text if self._labelling.snapshot else ()
            ask_for_source(self, self._labelling.jobs, path, self._labels.import_second, model_columns=columns)

    def accept_suggestions(self) -> None:
        labelling = self._labelling
        middle = labelling.median_confidence()
        answers: dict[str, Callable[[], object]] = {
            f"The surest {len(labelling.acceptable(middle)):,}": partial(labelling.accept_suggestions, middle),
            f"All {len(labelling.acceptable()):,}": labelling.accept_suggestions,
        }
        detail = (
            "They stay the model's: the export says so, and they never train or score a model. "
            "No label that a person gave is changed."
        )
        ask(self, "Give the unlabelled documents the model's suggestions?", detail, answers)

    def start_afresh(self) -> None:
        detail = "Your labels, notes and classes go, and the file's own labels stay. Edit → Undo brings them back."
        ask(self, "Start afresh?", detail, {"Start afresh": self._labels.start_afresh})

    def stop_practising(self) -> None:
        labelling = self._labelling
        given = int(labelling.snapshot.is_by(LabelSource.USER).sum()) if labelling.snapshot else 0
        if not (labelling.session.log.annotations or labelling.session.log.names):
            labelling.practice.stop(False)
            return
        detail = (
            f"If you keep your {counted(given, 'label')}, each stands in place of the file's. "
            "If you discard them, with your notes and classes, Edit → Undo can still bring them back."
        )
        answers = {
            "Discard mine": partial(labelling.practice.stop, True),
            "Keep mine": partial(labelling.practice.stop, False),
        }
        ask(self, "Bring back the file's labels?", detail, answers)
