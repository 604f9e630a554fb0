"""The encoders that LogLog offers by a short name, each pinned by revision and checksum."""

from __future__ import annotations

from typing import NamedTuple

from .layout import CONFIG, LENGTH, MODULES, POOLING, TOKENISER, WEIGHTS, hashed_files, joint_hash, needed_files
from .settings import ENGLISH, ENGLISH_PLUS, MULTILINGUAL


class HubFile(NamedTuple):
    name: str
    size: int
    sha256: str  # empty where the hub states none


class HubModel(NamedTuple):
    name: str
    repository: str
    revision: str
    files: tuple[HubFile, ...]
    prefix: str = ""  # that its makers ask for, though not in its files
    second: HubModel | None = None  # whose vector follows this one's

    @property
    def parts(self) -> tuple[HubModel, ...]:
        return (self, self.second) if self.second else (self,)

    @property
    def size(self) -> int:
        return sum(file.size for part in self.parts for file in part.files)

    @property
    def sha256(self) -> str:
        """What its folder's will be."""
        stated = {file.name: file.sha256 for file in self.files}
        second = [self.second.sha256, "mean", self.second.prefix] if self.second else []
        return joint_hash([*(stated[name] for name in hashed_files(needed_files(stated, self.name))), *second])


_ENGLISH = HubModel(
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
_E5 = HubModel(
    "",
    "intfloat/e5-small-v2",
    "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    (
        HubFile(WEIGHTS, 133_466_304, "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"),
        HubFile(TOKENISER, 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
        HubFile(POOLING, 200, "987f7a67a38fa564c849bb5d277c52ab9088a84368fc0be31a354125aebb12a0"),
        HubFile(LENGTH, 57, "948201d8329907aae938fa62f9ceeed53f5694dacc2b87b9f3b78b37ee986529"),
        HubFile(CONFIG, 615, "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f"),
        HubFile(MODULES, 387, "c6e29747481e8b5dd2b58401966aeac910de39092f90cda9a704b1545f902b04"),
    ),
    prefix="query: ",
)
_MULTILINGUAL = HubModel(
    MULTILINGUAL,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        HubFile(WEIGHTS, 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
        HubFile(TOKENISER, 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        HubFile(POOLING, 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        HubFile(LENGTH, 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"),
        HubFile(CONFIG, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        HubFile(MODULES, 229, "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460"),
    ),
)
PINNED = {each.name: each for each in (_ENGLISH, _ENGLISH._replace(name=ENGLISH_PLUS, second=_E5), _MULTILINGUAL)}
BEAR_ROUNDING = _E5.sha256, _MULTILINGUAL.sha256  # as the benchmark shows, so that it need not be tried at each start
