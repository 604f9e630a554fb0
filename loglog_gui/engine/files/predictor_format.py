"""How each kind of predictor is laid out in an archive. docs/reference/file-formats.md is the specification."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from ..classifiers.delta import MEASURES, Centres
from ..classifiers.loglog_nb import LogLogBayes
from ..classifiers.predictors import Calibrated, Ensemble, Linear, Member, Predictor
from ..distributions.solver import OWN_LIMIT
from ..features.encoder_block import EncoderPart
from ..features.weighting import UNIT_LENGTH, WEIGHTINGS, Weighting
from .archive import Folder
from .records import (
    CalibratedRecord,
    Damaged,
    DeltaRecord,
    EncodedLinearRecord,
    EnsembleRecord,
    LinearRecord,
    LogLogBayesRecord,
    MemberRecord,
    PredictorRecord,
    as_json,
    checked,
)


def write_predictor(folder: Folder, predictor: Predictor) -> Any:
    """Stores the arrays, and returns the record."""
    match predictor:
        case Linear(weighting, weights, intercepts, probabilistic, encoder):
            folder.put_array("weights", weights)
            folder.put_array("intercepts", intercepts)
            if weighting.per_term is not None:
                folder.put_array("weighting", weighting.per_term)
            if encoder:
                folder.put_array("encoder/frequencies", encoder.frequencies)
                folder.put_array("encoder/weights", encoder.weights)
                folder.put_array("encoder/offsets", encoder.offsets)
            return (EncodedLinearRecord if encoder else LinearRecord)(weighting.kind, probabilistic)
        case LogLogBayes(s, log_rates, log_prior):
            folder.put_array("log_rates", log_rates)
            folder.put_array("intercepts", log_prior)
            return LogLogBayesRecord(-s)
        case Centres(measure, means, scales, centres, limit):
            for name, values in (("means", means), ("scales", scales), ("centres", centres)):
                folder.put_array(name, values)
            return DeltaRecord(measure, limit)
        case Calibrated(inner_predictor, slope, intercepts):
            folder.put_array("intercepts", intercepts)
            return CalibratedRecord(slope, write_predictor(folder.below("of"), inner_predictor))
        case Ensemble(members):
            headers = []
            for number, member in enumerate(members):
                inner = folder.below(f"members/{number}")
                inner.put_array("columns", member.columns)
                headers.append(as_json(MemberRecord(member.weight)) | as_json(write_predictor(inner, member.predictor)))
            return EnsembleRecord(headers)
    raise TypeError(f"{type(predictor).__name__} has no file format")


def _read_encoder_part(folder: Folder, dimensions: int, classes: int) -> EncoderPart:
    frequencies = folder.array("frequencies", "f", (dimensions, None))
    weights = folder.array("weights", "f", (dimensions + 2 * frequencies.shape[1], classes))
    return EncoderPart(frequencies, weights, folder.array("offsets", "f", (classes,)))


def read_predictor(folder: Folder, header: object, terms: int, classes: int, dimensions: int) -> Predictor:
    """`dimensions` are the encoder's, or 0."""
    match saved := checked(header, cast(type[PredictorRecord], PredictorRecord)):
        case LinearRecord(kind, probabilistic) if kind in WEIGHTINGS:
            per_term = folder.array("weighting", "f", (terms,)) if kind in UNIT_LENGTH else None
            if per_term is not None and (per_term <= 0).any():
                raise Damaged("the weighting is not positive")
            weights = folder.array("weights", "f", (terms, classes))
            words = Linear(
                Weighting(kind, per_term), weights, folder.array("intercepts", "f", (classes,)), probabilistic
            )
            if not isinstance(saved, EncodedLinearRecord):
                return words
            if dimensions:
                return replace(words, encoder=_read_encoder_part(folder.below("encoder"), dimensions, classes))
        case LogLogBayesRecord(a):
            log_rates = folder.array("log_rates", "f", (terms, classes))
            if not terms or (np.abs(log_rates) > OWN_LIMIT + 1).any():
                raise Damaged("a rate is out of range")
            return LogLogBayes(-a, log_rates, folder.array("intercepts", "f", (classes,)))
        case DeltaRecord(measure, limit) if measure in MEASURES and terms:
            means, scales = (folder.array(name, "f", (terms,)) for name in ("means", "scales"))
            return Centres(measure, means, scales, folder.array("centres", "f", (terms, classes)), limit)
        case CalibratedRecord(slope, inner):
            predictor = read_predictor(folder.below("of"), as_json(inner), terms, classes, dimensions)
            return Calibrated(predictor, slope, folder.array("intercepts", "f", (classes,)))
        case EnsembleRecord(headers):
            parts = (
                _read_member(folder.below(f"members/{n}"), each, terms, classes, dimensions)
                for n, each in enumerate(headers)
            )
            return Ensemble(tuple(parts), terms)
    raise Damaged("the model's kind does not agree with its parts")


def _read_member(folder: Folder, header: object, terms: int, classes: int, dimensions: int) -> Member:
    columns = folder.array("columns", "i", (None,))
    if (np.diff(columns, prepend=-1, append=terms) <= 0).any():
        raise Damaged("a member's columns are out of range")
    predictor = read_predictor(folder, header, len(columns), classes, dimensions)
    return Member(columns, predictor, checked(header, MemberRecord).share)
