"""The files of an encoder on the hub, and those of the pinned one."""

from typing import NamedTuple

from .layout import TOKENISER
from .settings import ENGLISH


class HubFile(NamedTuple):
    name: str
    size: int
    sha256: str  # empty where the hub states none


class Parcel(NamedTuple):
    name: str
    repository: str
    revision: str
    files: tuple[HubFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


PINNED = Parcel(
    ENGLISH,
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    (
        HubFile(
            "onnx/model_quantized.onnx", 22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
        ),
        HubFile(TOKENISER, 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    ),
)
