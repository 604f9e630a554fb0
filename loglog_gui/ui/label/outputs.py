"""Taking the labels and the model away, and the rarer things behind More."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from ...app.labelling import LabellingState
from ...app.projects import PROJECT_SUFFIX
from ...engine.base.wording import counted
from ...engine.corpus.settings import Source
from ...engine.corpus.shaping.targets import LabelSource
from ...engine.workflow.tables import TABLE_SUFFIXES
from .. import dialogs
from ..corpus.table_dialog import ask_for_source
from ..dialogs import ask
from ..earlier_dialog import show_unmatched
from ..widgets.basics import button
from ..widgets.exporter import Exporter, Offer
from ..widgets.layouts import row

SECOND = "A second person's labels"


class Outputs(QWidget):
    def __init__(self, labelling: LabellingState) -> None:
        super().__init__()
        self._labelling = labelling
        self._labels = labelling.labels
        self.labels_button = button("Export labels…", self.export_labels, icon="table-arrow-right")
        self.exporter = Exporter(labelling.jobs, lambda: None, self._offer)
        self.exporter.button.setText("Export model…")
        self.exporter.more.hide()  # its formats are under More
        self.more = button("More     ", None)
        self.more.setAccessibleName("More")
        self.menu = QMenu(self.more)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.more.setMenu(self.menu)
        self.setLayout(row(self.labels_button, self.exporter, self.more))

    def show_state(self) -> None:
        self.exporter.setEnabled(self._labelling.can_train)

    def _fill_menu(self) -> None:
        labelling, labels, store = self._labelling, self._labels, self._labels.store
        assert store
        has_weights = labelling.can_train and labelling.session.dataset and not labelling.session.dataset.encoded
        groups: list[list[tuple[str, Callable[[], object], object]]] = [
            [
                ("Import a second person's labels…", self.choose_second, True),
                ("Import a second person's folder…", self.choose_second_folder, True),
            ],
            [
                ("Accept the model's suggestions…", self.accept_suggestions, len(labelling.acceptable())),
                ("Export the model as ONNX…", partial(self.exporter.export, "onnx"), has_weights),
                ("Export the model's numbers as CSV…", partial(self.exporter.export, "csv"), has_weights),
            ],
            [
                ("List the labels that match no document…", partial(show_unmatched, self, labels), store.unmatched),
                ("Practise without the labels", labelling.practice.start, store.corpus.targets.classes),
                ("Start afresh…", self.start_afresh, store.log.annotations or store.log.names),
            ],
        ]
        self.menu.clear()
        for group in groups:
            self.menu.addSeparator()
            for text, action, enabled in group:
                self.menu.addAction(text, action).setEnabled(bool(enabled))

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
