"""`.loglog` files, of a classifier or of a distribution. docs/file-formats.md is the specification."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..classifiers.rules import Highest
from ..distributions.registry import FAMILIES
from ..distributions.solver import OWN_LIMIT
from ..features.inputs import Inputs
from ..models.distribution_model import DistributionModel
from ..models.model import Model
from ..text.normalising import stop_words
from ..text.settings import TextSettings
from .archive import Damaged, Folder, checked_strings, reading, writing
from .atomic import atomic_write
from .encoder_format import identity_json, read_identity
from .predictor_format import read_predictor, write_predictor
from .rule_format import read_rule, rule_json

VERSION = 4
SUFFIX = "loglog"


def _write_common(folder: Folder, header: Mapping[str, Any], model: Model | DistributionModel) -> None:
    identity = {"format": "loglog-model", "version": VERSION}
    text = {"text": model.text_settings.to_json(), "stop_words": sorted(stop_words(model.text_settings))}
    folder.put_json("model", {**identity, **header, **text, "card": model.card}, indent=2)
    folder.put_json("vocabulary", model.terms)


def _read_common(folder: Folder) -> tuple[dict[str, Any], TextSettings, list[str]]:
    header = folder.header("model", VERSION)
    terms = folder.strings("vocabulary")
    if len(set(terms)) < len(terms):
        raise Damaged("the vocabulary repeats a term")
    return header, TextSettings.from_json(header["text"]), terms


def write_classifier(folder: Folder, model: Model) -> None:
    header = {"classes": model.classes, "rule": rule_json(model.rule), "encoder": identity_json(model.encoder)}
    _write_common(folder, header | write_predictor(folder, model.predictor), model)


def read_classifier(folder: Folder) -> Model:
    header, text_settings, terms = _read_common(folder)
    classes = tuple(checked_strings(header["classes"]))
    if not classes or len(set(classes)) < len(classes):
        raise Damaged("the classes are missing or repeated")
    encoder = read_identity(header.get("encoder"))
    predictor = read_predictor(folder, header, len(terms), len(classes), encoder.dimensions if encoder else 0)
    rule = read_rule(header.get("rule"), len(classes)) if header["version"] >= 2 else Highest()
    return Model(classes, dict(header["card"]), text_settings, terms, predictor, rule, encoder)


def _write_distribution(folder: Folder, model: DistributionModel) -> None:
    folder.put_array("own", model.own)
    folder.put_array("shared", model.shared)
    _write_common(folder, {"kind": "distribution", "family": model.family.name}, model)


def _read_distribution(folder: Folder) -> DistributionModel:
    header, text_settings, terms = _read_common(folder)
    family = FAMILIES[header["family"]]
    shared = folder.array("shared", "f", (len(family.shared_start),))
    further = len(family.further_names)
    own = folder.array("own", "f", (len(terms), 1 + further) if further else (len(terms),))
    if (np.abs(shared) > OWN_LIMIT).any() or (np.abs(own) > 2 * OWN_LIMIT).any():
        raise Damaged("a parameter is out of range")
    return DistributionModel(dict(header["card"]), text_settings, terms, family, shared, own)


def open_model(path: Path) -> Model | DistributionModel:
    with reading(path, "model") as folder:
        is_distribution = folder.json("model").get("kind") == "distribution"
        return _read_distribution(folder) if is_distribution else read_classifier(folder)


def open_classifier(path: Path) -> Model:
    model = open_model(path)
    if isinstance(model, DistributionModel):
        raise LogLogError(f"“{path.name}” holds a model of word counts, not a classifier, so it cannot label text.")
    return model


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
