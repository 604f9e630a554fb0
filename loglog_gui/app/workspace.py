"""All the parts of the open project, wired together."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..engine.base.folders import make_private
from ..engine.corpus.limits import size_text
from ..engine.files.inputs import InUse
from ..engine.runtime import cache
from ..engine.workflow.report import REPORT_FORMATS, Contents, write_report
from .authors import AuthorsState
from .cluster import ClusterState
from .corpus import CorpusState
from .dictionary import DictionaryState
from .earlier import EarlierState
from .encoder import EncoderState
from .host import Host
from .inspection import Inspection
from .jobs import JobRunner
from .labelling import LabellingState
from .labels import LabelsState
from .lessons import LessonsState
from .models import ModelsState
from .places import Place
from .predict import PredictState
from .projects import ProjectState
from .saves import Output
from .session import Session
from .shares import SharesState
from .themes import ThemesState
from .trends import TrendsState
from .unsaved import Unsaved
from .watch import Watch
from .word_tools import WordTools
from .words import WordsState

JOURNALS = "labels"
AUTOSAVES = "autosaves"
LEAST_LENGTH, LEAST_TOKENS = 50, 20_000  # of a document and of a corpus, to open on a word


def _make_private(folder: Path) -> None:
    """With what an earlier release left open to others. A folder is closed after its files, so that is done once."""
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        make_private(folder)
    for part in (folder / JOURNALS, folder / AUTOSAVES):
        with suppress(OSError):
            if os.name != "nt" and part.stat().st_mode & 0o077:  # Windows has no such modes
                for path in (*part.iterdir(), part):
                    with suppress(OSError):
                        make_private(path)


class Workspace:
    """A part that holds work emits `session.edited`, and `ProjectState` saves and restores it."""

    def __init__(self, host: Host, folder: Path) -> None:
        """`folder` is the user's own, for autosaves and journals."""
        _make_private(folder)
        self.jobs = JobRunner(host)
        self.session = Session(self.jobs, folder / JOURNALS)
        self.cluster = ClusterState(self.session)
        self.labels = LabelsState(self.session)
        self.earlier = EarlierState(self.labels)
        self.encoder = EncoderState(self.session)
        self.corpus = CorpusState(self.labels)
        self.labelling = LabellingState(self.labels)
        self.words = WordsState(self.session)
        self.word_tools = WordTools(self.words)
        self.dictionary = DictionaryState(self.words)
        self.trends = TrendsState(self.dictionary)
        self.authors = AuthorsState(self.session)
        self.models = ModelsState(self.labels)
        self.inspection = Inspection(self.models)
        self.lessons = LessonsState(self.session)
        self.predict = PredictState(self.models, self.labelling)
        self.shares = SharesState(self.labelling)
        self.themes = ThemesState(self.models)
        self.encoder.chosen.connect(self.models.suit_encoder)
        self.encoder.chosen.connect(self.themes.keep_named_themes)
        self.encoder.fetched.connect(self.predict.check_encoder)
        self.project = ProjectState(self.words, self.predict, self.themes, folder / AUTOSAVES)
        self.unsaved = Unsaved(self.project, self.words, self.predict)
        self.watch = Watch(self.session)
        self._tries_themes = False
        self._in_use = InUse(self._inputs)

    @property
    def name(self) -> str:
        """Of the corpus, even while it is missing."""
        if dataset := self.session.dataset:
            return dataset.corpus.documents.name
        return Path(self.session.source.path).name if self.session.source else ""

    def first_place(self) -> Place:
        """A pile without labels opens on its themes, if they turn out to be clear."""
        self._tries_themes = self.themes.is_for_opening
        return Place("corpus", "themes") if self._tries_themes else self._usual_place()

    def restored_place(self) -> Place:
        return Place("label" if self.labelling.is_blind else "models" if self.models.runs else "corpus")

    def _usual_place(self) -> Place:
        """In a few words, none repeats enough for a histogram."""
        summary = self.session.summary
        has_curves = summary and summary.median_length >= LEAST_LENGTH and summary.tokens >= LEAST_TOKENS
        return Place("words", (None, "distribution")) if has_curves else Place("corpus", "documents")

    def instead_of_themes(self) -> Place | None:
        """Once, when the first themes of the work arrive."""
        was_trying, self._tries_themes = self._tries_themes, False
        themes = self.themes.themes
        return self._usual_place() if was_trying and not (themes and themes.is_clear) else None

    def _inputs(self) -> list[Path]:
        """Called by the thread of any save."""
        batch = self.predict.batch
        sources = filter(None, [self.session.source, batch.source if batch else None])
        paths = [path for source in sources for path in source.paths]
        return [*paths, *list(self.predict.files), *filter(None, [self.words.second_corpus, self.authors.unknown_path])]

    def report_output(self, with_examples: bool, with_word: bool) -> Output:
        """With the shares, the run on show, and the pinned words or else, `with_word`, the word on show."""
        words, models, session = self.words, self.models, self.session
        assert session.source
        contents = Contents(
            title=self.project.path.stem if self.project.path else self.name,
            project=self.project.path.name if self.project.path else "",
            source=session.source,
            dataset=session.dataset,
            words=words.figures_maker(with_word),
            run=models.run and replace(models.run),
            result=models.index,
            shares=self.shares.estimate.maker(),
            with_examples=with_examples,
            snapshot=self.labels.snapshot,
        )
        return Output("Export a report", f"{contents.title} report", REPORT_FORMATS, partial(write_report, contents))

    def clear_cache(self) -> None:
        def done(freed: int) -> None:
            self.jobs.notice.emit(f"Cleared {size_text(freed)} of cached text and vectors")

        self.jobs.run("cache", lambda job: cache.clear(), done)

    def close(self) -> None:
        """Waits for the workers to stop."""
        self.watch.close()
        self.labelling.close()
        self.jobs.close()
        self.session.put_away()
        self.cluster.close()
        self.project.autosave.close()
        self._in_use.release()
