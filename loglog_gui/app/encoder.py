"""The project's sentence encoder: choosing one, fetching it, and keeping the corpus's vectors up to date.

Each step waits for the user: `propose` finds what there is to download or to encode, `download` fetches it, and
`encode` begins the long work. Only the first two open the network.
"""

import math
from collections.abc import Callable
from functools import partial

from ..engine.base.progress import Progress
from ..engine.corpus.documents import Documents
from ..engine.encoders.catalogue import HubModel
from ..engine.encoders.download import download
from ..engine.encoders.encoding import Encoded
from ..engine.encoders.settings import EncoderSettings
from ..engine.encoders.store import open_encoder, tidy_name
from ..engine.workflow.encode import Prepared, needed_download, prepare
from ..engine.workflow.encoder_advice import Advice, advise
from .derived import Derived
from .session import ENCODE, Change, Session
from .signals import Signal

PROPOSE = "propose encoder"
WITHOUT = "Meanwhile, scores and shares come from the words alone, and may differ. See Analyse → Sentence encoder."
FORGIVEN = 3  # times what was foretold; if encoding would take longer, the user is asked again
UNASKED_SECONDS = 20  # of encoding, for documents that have changed or a project that is reopened


class EncoderState:
    def __init__(self, session: Session) -> None:
        self.changed = Signal[[]]()
        self.fetched = Signal[[]]()  # an encoder has been found to be on this computer
        self.chosen = Signal[[bool]]()  # the user has begun to use one, or has stopped
        self.session = session
        self.jobs = session.jobs
        self.settings = EncoderSettings()  # the project's, whether or not its vectors are ready
        self.refusal = ""  # why they are not
        self._encoded: tuple[bytes, Encoded] | None = None  # with the digest of its texts
        self._documents: Documents | None = None
        self.advice = Derived[Advice](self.jobs, "encoder/advice")
        self.withdraw()
        session.keep(self)
        session.on(Change.ANY, self._keep_in_force)
        session.on(Change.DOCUMENTS, self._follow)

    @property
    def encoded(self) -> Encoded | None:
        return self.session.dataset.encoded if self.session.dataset else None

    @property
    def _in_force(self) -> Encoded | None:
        dataset = self.session.dataset
        is_current = self._encoded and dataset and self._encoded[0] == dataset.corpus.documents.digest
        return self._encoded[1] if self._encoded and is_current else None

    @property
    def is_encoding(self) -> bool:
        return self.jobs.running(ENCODE)

    def restore(self, settings: EncoderSettings) -> None:
        self.jobs.cancel(ENCODE)
        self.settings = settings
        self.refusal = ""
        self._encoded = self._documents = None
        self.changed.emit()

    def _keep_in_force(self) -> None:
        if self.encoded is not self._in_force:  # new settings were being applied when the encoder changed
            self.jobs.host.post(lambda: self.session.use_encoded(self._in_force))

    def _follow(self) -> None:
        if (dataset := self.session.dataset) is None:
            return
        self._documents = documents = dataset.corpus.documents
        self.advice.follow(advise, documents)
        if self.prepared:
            self.withdraw()
        if self.settings.encoder and not self._in_force:
            self._resume(self.settings, documents, math.inf if self.is_encoding else UNASKED_SECONDS)
        else:
            self.jobs.cancel(ENCODE)
        self.changed.emit()

    def _resume(self, settings: EncoderSettings, documents: Documents, most_seconds: float) -> None:
        def work(progress: Progress) -> Encoded | None:
            prepared = prepare(open_encoder(settings), documents, progress.part(0, 0.2))
            is_soon = prepared.encoding.seconds_left < most_seconds
            return prepared.finish(progress.part(0.2, 1), self.session.cluster) if is_soon else None

        self._run(work, documents)

    def _run(self, work: Callable[[Progress], Encoded | None], documents: Documents) -> None:
        def done(encoded: Encoded | None, refusal: str = "") -> None:
            self.refusal = refusal
            self._encoded = (documents.digest, encoded) if encoded else None
            self.session.use_encoded(encoded)
            if encoded is None:
                self.jobs.problem.emit(f"{refusal or 'Not every document has been encoded.'} {WITHOUT}")
            self.changed.emit()

        self.refusal = ""
        self.jobs.run(ENCODE, work, done, "Encoding", lambda refusal: done(None, refusal))

    def withdraw(self) -> None:
        """The proposal, and any download."""
        self.jobs.cancel(PROPOSE)
        self.proposed: EncoderSettings | None = None
        self.hub_model: HubModel | None = None  # to be downloaded first
        self.prepared: Prepared | None = None  # of the open corpus
        self.is_fetched = False
        self.objection = ""
        self.changed.emit()

    def propose(self, settings: EncoderSettings) -> None:
        self.withdraw()
        self.proposed = settings = settings.replace(encoder=tidy_name(settings.encoder))
        self._step(settings, lambda progress: needed_download(settings, progress), "Looking at the encoder")

    def download(self) -> None:
        if (hub_model := self.hub_model) and self.proposed:
            self._step(self.proposed, lambda progress: download(hub_model, progress), "Downloading the encoder")

    def is_as_foretold(self, seconds: float) -> bool:
        """Whether the proposal is ready, and holds no surprise for a user who was told this time."""
        prepared = self.prepared
        most = max(FORGIVEN * seconds, UNASKED_SECONDS)
        return bool(prepared and not prepared.warning and prepared.encoding.seconds_left < most)

    def _step(self, settings: EncoderSettings, first: Callable[[Progress], object], title: str) -> None:
        documents = self._documents

        def work(progress: Progress) -> HubModel | Prepared | None:
            if isinstance(hub_model := first(progress.part(0, 0.9)), HubModel):
                return hub_model
            progress.report(0.9, "Trying the encoder")
            encoder = open_encoder(settings)
            return prepare(encoder, documents, progress.part(0.9, 1).wordless()) if documents else None

        def done(outcome: HubModel | Prepared | None) -> None:
            self.hub_model = outcome if isinstance(outcome, HubModel) else None
            self.prepared = outcome if isinstance(outcome, Prepared) else None
            self.is_fetched = self.hub_model is None
            if documents is not self._documents:
                self.withdraw()
            if not isinstance(outcome, HubModel):
                self.fetched.emit()
            self.changed.emit()

        def refused(objection: str) -> None:
            self.objection = objection
            self.changed.emit()

        self.objection = ""
        self.jobs.run(PROPOSE, work, done, title, refused)
        self.changed.emit()

    def encode(self) -> None:
        """Take up the proposal. Cancelled, it goes on from where it was when it is next taken up."""
        if (prepared := self.prepared) and self.proposed and self._documents:
            self._choose(self.proposed)
            self._run(partial(prepared.finish, cluster=self.session.cluster), self._documents)
            self.withdraw()

    def drop(self) -> None:
        self.jobs.cancel(ENCODE)
        self._choose(EncoderSettings())
        self.withdraw()

    def _choose(self, settings: EncoderSettings) -> None:
        is_new = settings != self.settings
        self.settings = settings
        self.refusal = ""
        if is_new:
            self._encoded = None
            self.session.use_encoded(None)
            self.chosen.emit(bool(settings.encoder))
            self.session.edited.emit()
