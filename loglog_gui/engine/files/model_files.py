"""`.loglog` files, of a classifier or of a distribution. docs/reference/file-formats.md is the specification."""

from pathlib import Path
from typing import Any

import numpy as np

from ..analyses.words.distribution_model import DistributionModel
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..distributions.registry import FAMILIES
from ..distributions.solver import OWN_LIMIT
from ..features.inputs import Inputs
from ..text.normalising import stop_words
from ..text.settings import TextSettings
from ..training.model import Model
from .archive import Folder, reading, writing
from .atomic import atomic_write
from .migrations import migrate_models
from .predictor_format import read_predictor, write_predictor
from .records import MODEL_VERSION, ClassifierModelRecord, Damaged, DistributionRecord, as_json
from .rule_format import checked_encoder, read_rule, rule_record

SUFFIX = "loglog"


def _write_common(folder: Folder, model: Model | DistributionModel) -> tuple[str, int, Any, list[str], Any]:
    """Returns what every model's record begins with."""
    folder.put_json("vocabulary", model.terms)
    text = model.text_settings
    return "loglog-model", MODEL_VERSION, text.to_json(), sorted(stop_words(text)), dict(model.card)


def _read_terms(folder: Folder) -> list[str]:
    terms = folder.record("vocabulary", list[str])
    if len(set(terms)) < len(terms):
        raise Damaged("the vocabulary repeats a term")
    return terms


def write_classifier(folder: Folder, model: Model) -> None:
    record = ClassifierModelRecord(*_write_common(folder, model), model.classes, rule_record(model.rule), model.encoder)
    folder.put_json("model", as_json(record) | as_json(write_predictor(folder, model.predictor)), indent=2)


def read_classifier(folder: Folder) -> Model:
    saved = folder.record("model", ClassifierModelRecord)
    terms = _read_terms(folder)
    classes = saved.classes
    if len(set(classes)) < len(classes):
        raise Damaged("a class is repeated")
    encoder = checked_encoder(saved.encoder)
    predictor = read_predictor(
        folder, folder.json("model"), len(terms), len(classes), encoder.dimensions if encoder else 0
    )
    rule = read_rule(saved.rule, len(classes))
    return Model(classes, saved.card, TextSettings.from_json(saved.text), terms, predictor, rule, encoder)


def _write_distribution(folder: Folder, model: DistributionModel) -> None:
    folder.put_array("own", model.own)
    folder.put_array("shared", model.shared)
    record = DistributionRecord(*_write_common(folder, model), "distribution", model.family.name)
    folder.put_json("model", record, indent=2)


def _read_distribution(folder: Folder) -> DistributionModel:
    saved = folder.record("model", DistributionRecord)
    terms = _read_terms(folder)
    if (family := FAMILIES.get(saved.family)) is None:
        raise Damaged("unknown family")
    shared = folder.array("shared", "f", (len(family.shared_start),))
    further = len(family.further_names)
    own = folder.array("own", "f", (len(terms), 1 + further) if further else (len(terms),))
    if (np.abs(shared) > OWN_LIMIT).any() or (np.abs(own) > 2 * OWN_LIMIT).any():
        raise Damaged("a parameter is out of range")
    return DistributionModel(saved.card, TextSettings.from_json(saved.text), terms, family, shared, own)


def open_model(path: Path) -> Model | DistributionModel:
    with reading(path, "model") as folder:
        migrate_models(folder)
        is_distribution = folder.json("model").get("kind") == "distribution"
        return _read_distribution(folder) if is_distribution else read_classifier(folder)


def _answers(model: Model | DistributionModel) -> object:
    """What a faithful copy gives too. The texts are made of the model's own words, since it has no documents."""
    if isinstance(model, DistributionModel):
        return model.parameters(), model.a
    words = model.terms[:: len(model.terms) // 2000 + 1]
    texts = [" ".join(words[first::20] + words[first::40]) for first in range(20)]
    counts = model.count(texts, Progress()).arranged(model.columns)
    dimensions = model.encoder.dimensions if model.encoder else 0  # made up too, so that saving needs no encoder
    vectors = np.random.default_rng(0).normal(0, 0.05, (len(texts), dimensions)).astype(np.float32)
    return (
        model.shown(model.predictor.scores(Inputs(counts, vectors))).tolist(),
        model.classes,
        model.rule,
        model.encoder,
    )


def save_model(model: Model | DistributionModel, path: Path) -> None:
    """The file takes its place only once it has been read back and gives the same answers."""

    def check(draft: Path) -> None:
        if _answers(open_model(draft)) != _answers(model):
            raise LogLogError(f"“{path}” did not read back as it was written, and was not saved.")

    with atomic_write(path, [SUFFIX], check) as file, writing(file) as folder:
        if isinstance(model, DistributionModel):
            _write_distribution(folder, model)
        else:
            write_classifier(folder, model)
