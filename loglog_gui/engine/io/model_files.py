"""Opening a `.loglog` file of either kind."""

from pathlib import Path

from ..base.errors import LogLogError
from ..models.distribution_model import DistributionModel
from ..models.model import Model
from .archive import reading


def open_model(path: Path) -> Model | DistributionModel:
    with reading(path, "model") as folder:
        is_distribution = folder.json("model").get("kind") == "distribution"
        return DistributionModel.read(folder) if is_distribution else Model.read(folder)


def open_classifier(path: Path) -> Model:
    model = open_model(path)
    if isinstance(model, DistributionModel):
        raise LogLogError(f"“{path.name}” holds a model of word counts, not a classifier, so it cannot label text.")
    return model
