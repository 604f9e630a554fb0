"""Taking the labels and the model away, and the rarer things behind More."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ...app.labelling import LabellingState
from ...app.projects import ProjectState
from ...engine.base.wording import counted
from ...engine.corpus.shaping.targets import LabelSource
from ...engine.workflow.export import MODEL_SUFFIX
from .. import dialogs
from ..dialogs import ask
from ..earlier_dialog import show_unmatched
from ..widgets.basics import button
from ..widgets.exporter import Exporter, Offer
from ..widgets.layouts import row
from .coders import SEND_BACK, CoderDialogs
from .screening import FlowDialog, TermsDialog

Item = tuple[str, Callable[[], object], object]  # its text, what it does, and whether it can


def _fill(menu: QMenu, groups: list[list[Item]]) -> None:
    menu.clear()
    for group in groups:
        menu.addSeparator()
        for text, action, enabled in group:
            menu.addAction(text, action).setEnabled(bool(enabled))


class Outputs(QWidget):
    def __init__(self, labelling: LabellingState, project: ProjectState) -> None:
        super().__init__()
        self._labelling = labelling
        self._labels = labelling.labels
        self.coders = CoderDialogs(self, labelling.coders, project)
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
            (
                f"Export labels with a column for each {labelling.task.words.one}…",
                partial(self.export_labels, True),
                True,
            ),
            ("Export as RIS…", partial(self.export_ris, self), True),
            ("Flow diagram and methods…", self.show_flow, labelling.including_ever),
            ("Export model…", partial(self.exporter.export, MODEL_SUFFIX), labelling.can_train),
            ("Export the model as ONNX…", partial(self.exporter.export, "onnx"), has_weights),
            ("Export the model's numbers as CSV…", partial(self.exporter.export, "csv"), has_weights),
        ]
        _fill(
            self.export_menu, [[(SEND_BACK, self.coders.send_back, True), *items[:2]] if labelling.is_blind else items]
        )

    def _fill_menu(self) -> None:
        labelling, labels, store = self._labelling, self._labels, self._labels.store
        assert store
        shows = labelling.shows_model
        groups: list[list[Item]] = [
            [
                ("Pack a blind sample for another coder…", self.coders.pack, store.snapshot.outputs),
                ("Import another coder's labels…", self.coders.choose_file, True),
                ("Import another coder's folder…", self.coders.choose_folder, True),
            ],
            [
                ("Highlight terms…", lambda: TermsDialog(self, labelling.screening).open(), True),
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
                ("Start afresh…", self.start_afresh, not store.log.is_empty),
            ],
        ]
        name: list[Item] = [("Your name…", self.coders.ask_name, True)]
        _fill(self.menu, [name] if labelling.is_blind else [groups[0] + name, *groups[1:]])

    @property
    def _name(self) -> str:
        return self._labelling.snapshot.corpus.documents.name if self._labelling.snapshot else ""

    def _offer(self) -> Offer | None:
        return (f"{self._name} model", self._labelling.model_maker()) if self._labelling.can_train else None

    def export_labels(self, code_columns: bool = False) -> None:
        dialogs.save(self, self._labelling.jobs, self._labelling.labels_output(f"{self._name} labelled", code_columns))

    def export_ris(self, over: QWidget) -> None:
        output = self._labelling.labels_output(f"{self._name} screened", as_ris=True)
        dialogs.save(over, self._labelling.jobs, output)

    def show_flow(self) -> None:
        FlowDialog(self, self._labelling, self.export_ris).open()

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
        detail = "Your labels, notes, classes and codebook go; the file's labels stay. Edit → Undo brings them back."
        ask(self, "Start afresh?", detail, {"Start afresh": self._labels.start_afresh})

    def stop_practising(self) -> None:
        labelling = self._labelling
        given = int(labelling.snapshot.is_by(LabelSource.USER).sum()) if labelling.snapshot else 0
        if labelling.session.log.is_empty:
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
