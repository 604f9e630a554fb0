"""How each kind of predictor is laid out in an archive. docs/file-formats.md is the specification."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..classifiers.delta import MEASURES, Centres
from ..classifiers.loglog_nb import LogLogBayes
from ..classifiers.predictors import Calibrated, Ensemble, Linear, Member, Predictor
from ..distributions.solver import OWN_LIMIT
from ..features.encoder_block import EncoderPart
from ..features.weighting import UNIT_LENGTH, WEIGHTINGS, Weighting
from .archive import Damaged, Folder


def write_predictor(folder: Folder, predictor: Predictor) -> dict[str, Any]:
    """Stores the arrays, and returns the entries for the header."""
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
            kind = "linear-with-encoder" if encoder else "linear"
            return {"kind": kind, "weighting": weighting.kind, "probabilistic": probabilistic}
        case LogLogBayes(s, log_rates, log_prior):
            folder.put_array("log_rates", log_rates)
            folder.put_array("intercepts", log_prior)
            return {"kind": "loglog-nb", "a": -s}
        case Centres(measure, means, scales, centres, limit):
            for name, values in (("means", means), ("scales", scales), ("centres", centres)):
                folder.put_array(name, values)
            return {"kind": "delta", "measure": measure, "limit": limit}
        case Calibrated(inner_predictor, slope, intercepts):
            folder.put_array("intercepts", intercepts)
            return {"kind": "calibrated", "slope": slope, "of": write_predictor(folder.below("of"), inner_predictor)}
        case Ensemble(members):
            headers = []
            for number, member in enumerate(members):
                inner = folder.below(f"members/{number}")
                inner.put_array("columns", member.columns)
                headers.append({"share": member.weight, **write_predictor(inner, member.predictor)})
            return {"kind": "ensemble", "members": headers}
    raise TypeError(f"{type(predictor).__name__} has no file format")


def _read_encoder_part(folder: Folder, dimensions: int, classes: int) -> EncoderPart:
    frequencies = folder.array("frequencies", "f", (dimensions, None))
    weights = folder.array("weights", "f", (dimensions + 2 * frequencies.shape[1], classes))
    return EncoderPart(frequencies, weights, folder.array("offsets", "f", (classes,)))


def read_predictor(folder: Folder, header: dict[str, Any], terms: int, classes: int, dimensions: int) -> Predictor:
    """`dimensions` are the encoder's, or 0."""
    match header:
        case {"kind": "linear-with-encoder"} if dimensions:
            words = read_predictor(folder, header | {"kind": "linear"}, terms, classes, 0)
            assert isinstance(words, Linear)
            return replace(words, encoder=_read_encoder_part(folder.below("encoder"), dimensions, classes))
        case {"kind": "linear", "weighting": kind, "probabilistic": bool(probabilistic)} if kind in WEIGHTINGS:
            per_term = folder.array("weighting", "f", (terms,)) if kind in UNIT_LENGTH else None
            if per_term is not None and (per_term <= 0).any():
                raise Damaged("the weighting is not positive")
            weights = folder.array("weights", "f", (terms, classes))
            intercepts = folder.array("intercepts", "f", (classes,))
            return Linear(Weighting(kind, per_term), weights, intercepts, probabilistic)
        case {"kind": "loglog-nb", "a": float(a)} if -201 < a < -2.0009:
            log_rates = folder.array("log_rates", "f", (terms, classes))
            if not terms or (np.abs(log_rates) > OWN_LIMIT + 1).any():
                raise Damaged("a rate is out of range")
            return LogLogBayes(-a, log_rates, folder.array("intercepts", "f", (classes,)))
        case {"kind": "delta", "measure": str(measure), "limit": float(limit)} if measure in MEASURES and terms:
            means, scales = (folder.array(name, "f", (terms,)) for name in ("means", "scales"))
            return Centres(measure, means, scales, folder.array("centres", "f", (terms, classes)), limit)
        case {
            "kind": "calibrated",
            "slope": float(slope),
            "of": {"kind": "loglog-nb" | "delta" | "ensemble"} as inner,
        } if 0 < slope < np.inf:
            predictor = read_predictor(folder.below("of"), dict(inner), terms, classes, dimensions)
            return Calibrated(predictor, slope, folder.array("intercepts", "f", (classes,)))
        case {"kind": "ensemble", "members": [*headers]} if 0 < len(headers) <= 100:
            parts = (
                _read_member(folder.below(f"members/{n}"), each, terms, classes, dimensions)
                for n, each in enumerate(headers)
            )
            return Ensemble(tuple(parts), terms)
    raise Damaged("unknown kind of model")


def _read_member(folder: Folder, header: dict[str, Any], terms: int, classes: int, dimensions: int) -> Member:
    columns = folder.array("columns", "i", (None,))
    if (np.diff(columns, prepend=-1, append=terms) <= 0).any() or not np.isfinite(header["share"]):
        raise Damaged("a member's columns or share are out of range")
    return Member(columns, read_predictor(folder, header, len(columns), classes, dimensions), float(header["share"]))
