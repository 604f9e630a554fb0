"""How a batch of predictions is laid out in a project, apart from its model and its documents."""

from ..models.model import Model
from ..models.predictions import Predictions
from .archive import Damaged, Folder, checked_strings


def write_predictions(folder: Folder, predictions: Predictions) -> None:
    folder.put_json("documents", {"fingerprint": predictions.fingerprint, "ids": list(predictions.ids)})
    folder.put_array("rows", predictions.rows)
    folder.put_array("labels", predictions.labels)
    folder.put_array("scores", predictions.scores)
    folder.put_array("known", predictions.known)
    folder.put_array("tokens", predictions.tokens)


def read_predictions(folder: Folder, model: Model) -> Predictions:
    documents = folder.json("documents")
    ids = checked_strings(documents["ids"])
    rows = folder.array("rows", "i", (None,))
    labels, known, tokens = (folder.array(name, "i", (len(ids),)) for name in ("labels", "known", "tokens"))
    scores = folder.array("scores", "f", (len(ids), len(model.classes)), finite=False)
    if not (((rows >= 0) & (rows < len(ids))).all() and ((labels >= 0) & (labels < len(model.classes))).all()):
        raise Damaged("the predictions do not agree with their documents")
    return Predictions(model, None, ids, str(documents["fingerprint"]), rows, labels, scores, known, tokens)
