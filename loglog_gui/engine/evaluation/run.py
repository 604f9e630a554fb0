"""A comparison with the source that it was made from, and its final models."""

from dataclasses import dataclass, field

from ..corpus.settings import Source
from ..models.model import Model
from .comparison import Comparison


@dataclass(eq=False)
class Run:
    number: int
    source: Source
    comparison: Comparison
    models: dict[int, Model] = field(default_factory=dict)  # result → trained on all training documents
