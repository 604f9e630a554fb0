"""A corpus as the user wants it."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..base.arrays import Array
from ..corpus.documents import Documents
from ..corpus.report import ImportReport
from .targets import Targets


@dataclass(frozen=True, eq=False)
class ShapedCorpus:
    documents: Documents
    targets: Targets
    report: ImportReport
    fingerprint: str  # of texts, labels, groups and split
    renamed: Mapping[str, str]  # from the key of each class as it was read, to its name here
    left_out: Array  # the digests of the texts that the filter and the chosen classes leave out

    def __len__(self) -> int:
        return len(self.documents)
