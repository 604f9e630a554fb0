"""How a batch of predictions is laid out in a project, apart from its model and its documents."""

from dataclasses import replace

from ..base.tasks import SEVERAL
from ..models.model import Model
from ..models.predictions import Predictions
from .archive import Damaged, Folder, checked_strings


def write_predictions(folder: Folder, predictions: Predictions) -> None:
    documents = {"fingerprint": predictions.fingerprint, "ids": list(predictions.ids), "names": predictions.names}
    folder.put_json(
        "documents",
        documents | {"least_confidence": predictions.least_confidence, "unlike": sorted(predictions.unlike)},
    )
    folder.put_array("rows", predictions.rows)
    folder.put_array("labels", predictions.labels)
    folder.put_array("scores", predictions.scores)
    folder.put_array("confidence", predictions.confidence)
    folder.put_array("known", predictions.known)
    folder.put_array("tokens", predictions.tokens)


def read_predictions(folder: Folder, model: Model) -> Predictions:
    documents = folder.json("documents")
    ids = checked_strings(documents["ids"])
    rows = folder.array("rows", "i", (None,))
    labels, known, tokens = (folder.array(name, "i", (len(ids),)) for name in ("labels", "known", "tokens"))
    scores = folder.array("scores", "f", (len(ids), len(model.classes)), finite=False)
    names = tuple(checked_strings(documents.get("names", list(model.classes))))
    if not (((rows >= 0) & (rows < len(ids))).all() and ((labels >= 0) & (labels < len(names))).all()):
        raise Damaged("the predictions do not agree with their documents")
    if model.task != SEVERAL and names != model.classes:
        raise Damaged("the predictions do not agree with their model")
    if "names" in documents:
        confidence = folder.array("confidence", "f", (len(ids),), finite=False)
    else:  # before version 4, the highest score always won
        confidence = scores.max(axis=1) if model.predictor.probabilistic else model.confidence(scores)
    if type(least := documents.get("least_confidence", 0)) not in (int, float):
        raise Damaged("the least confidence is not a number")
    fingerprint = str(documents["fingerprint"])
    found = Predictions(model, None, ids, fingerprint, rows, labels, scores, known, tokens, names, confidence)
    if not (unlike := frozenset(documents.get("unlike", ()))) <= set(rows.tolist() if unlike else ()):
        raise Damaged("the predictions do not agree with their documents")
    return replace(found, unlike=frozenset(map(int, unlike))).leaving_unsure(least)
