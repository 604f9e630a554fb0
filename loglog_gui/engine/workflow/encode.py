"""Getting an encoder and giving a corpus its vectors."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.wording import joined
from ..classifiers.classifier import Classifier, Learner
from ..classifiers.delta import Delta
from ..classifiers.logistic import Logistic
from ..classifiers.loglog_nb import LogLogNaiveBayes
from ..classifiers.majority import Majority
from ..classifiers.naive_bayes import NaiveBayes
from ..classifiers.svm import Svm
from ..corpus.documents import Documents
from ..corpus.limits import size_text
from ..encoders.catalogue import HubModel
from ..encoders.download import download, look_up
from ..encoders.encoding import Encoded, Encoding
from ..encoders.layout import Unusable
from ..encoders.settings import EncoderSettings
from ..encoders.store import (
    Encoder,
    NoEncoder,
    find_encoder,
    is_on_hub,
    needs_download,
    open_encoder,
    open_network,
    require_same,
    tidy_name,
)
from ..encoders.suitability import misfit_warning
from ..features.dataset import Dataset
from ..features.lsa import ENCODER
from ..runtime.cluster import Cluster
from ..training.model import Model
from .saved_projects import SavedProject

FEW_TEXTS, LONG_TEXT = 500, 800  # documents or groups, and words; for which Delta is tried
WITH_ENCODER = Svm(meaning=ENCODER)  # joins the usual comparison
UNUSED = "None of these models uses the encoder. Try svm:meaning=encoder, or auto."
Announce = Callable[[str], object]


def needed_download(settings: EncoderSettings, progress: Progress) -> HubModel | None:
    """What has to be downloaded first, if anything. To learn that of a named encoder opens the network."""
    name = tidy_name(settings.encoder)
    if is_on_hub(name) and not needs_download(name):
        try:
            open_network(name)
        except LogLogError as error:  # a damaged copy is replaced
            if isinstance(error, Unusable):
                raise
        else:
            return None
    return look_up(name, progress) if is_on_hub(name) else None


def download_sentence(hub_model: HubModel) -> str:
    return f"{joined([part.repository for part in hub_model.parts])} ({size_text(hub_model.size)}) from Hugging Face"


def _fetch(settings: EncoderSettings, progress: Progress, announce: Announce) -> None:
    if hub_model := needed_download(settings, progress):
        announce(f"Downloading {download_sentence(hub_model)}.")
        download(hub_model, progress)


def obtain(settings: EncoderSettings, progress: Progress, announce: Announce = lambda sentence: None) -> Encoder:
    """For a user who has allowed the download."""
    _fetch(settings, progress, announce)
    return open_encoder(settings)


@dataclass(frozen=True, eq=False)
class Prepared:
    """A corpus's encoding, begun."""

    encoding: Encoding
    warning: str

    def finish(self, progress: Progress, cluster: Cluster | None = None) -> Encoded:
        return Encoded(self.encoding.encoder.identity, self.encoding.finish(progress, cluster), self.warning)


def prepare(encoder: Encoder, documents: Documents, progress: Progress) -> Prepared:
    """Far enough to say how long the rest will take, and whether the encoder fits."""
    encoding = Encoding.begin(encoder, documents.text, len(documents), progress.part(0, 0.5))
    encoding.try_some(progress.part(0.5, 0.5))
    return Prepared(encoding, misfit_warning(encoder, documents.texts))


def with_encoder(
    dataset: Dataset,
    settings: EncoderSettings,
    progress: Progress,
    announce: Announce = lambda sentence: None,
    cluster: Cluster | None = None,
) -> Dataset:
    """Unchanged if the settings name no encoder."""
    if not settings.encoder.strip():
        if settings.replace(encoder="") != EncoderSettings():
            raise LogLogError("A pooling or a prefix is for an encoder, and none is named.")
        return dataset
    encoder = obtain(settings, progress.part(0, 0.1), announce)
    return encoded_by(encoder, dataset, progress.part(0.1, 1), announce, cluster)


def encoded_by(
    encoder: Encoder, dataset: Dataset, progress: Progress, announce: Announce, cluster: Cluster | None
) -> Dataset:
    prepared = prepare(encoder, dataset.corpus.documents, progress.part(0, 0))
    if prepared.encoding.waiting:
        announce(prepared.encoding.forecast(cluster))
    return replace(dataset, encoded=prepared.finish(progress, cluster))


def usual_comparison(dataset: Dataset, saved: SavedProject | None = None) -> tuple[Classifier, ...]:
    """A project's own, or else those that suit the corpus."""
    if saved and saved.classifiers:
        return tuple(saved.classifiers)
    targets = dataset.corpus.targets
    lengths = dataset.counts.running_words
    is_for_style = np.count_nonzero(np.bincount(targets.groups)) <= FEW_TEXTS
    usual = [
        *(Majority(), NaiveBayes(), Svm(), Logistic()),
        *[WITH_ENCODER] * (dataset.encoded is not None),
        LogLogNaiveBayes(),
        *[Delta()] * bool(is_for_style and np.median(lengths) >= LONG_TEXT),
    ]
    return tuple(each for each in usual if not each.why_not(targets.task))


def is_used_by(classifiers: Iterable[Classifier]) -> bool:
    return any(classifier.uses_encoder for classifier in classifiers)


def needs_encoder(classifier: Classifier) -> bool:
    """The search makes do without."""
    return isinstance(classifier, Learner) and classifier.uses_encoder


def why_no_encoder(model: Model) -> str:
    """Empty if the model has what it needs."""
    try:
        if model.encoder:
            find_encoder(model.encoder)
    except NoEncoder as refusal:
        return refusal.reason
    return ""


def supply_encoder(model: Model, name: str, progress: Progress, announce: Announce = lambda sentence: None) -> None:
    """Says where a model's encoder is, or allows its download. A model with none needs nothing."""
    if name.strip() and model.encoder:
        _fetch(EncoderSettings(name), progress, announce)
        require_same(model.encoder, open_network(tidy_name(name)))
