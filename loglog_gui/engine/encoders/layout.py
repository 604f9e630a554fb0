"""What an encoder's folder holds, as sentence-transformers and Optimum lay it out."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..base.damage import parsing
from ..base.errors import LogLogError

TOKENISER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
LENGTH = "sentence_bert_config.json"
PROMPTS = "config_sentence_transformers.json"
CONFIG = "config.json"
MODULES = "modules.json"
WEIGHTS = "model.safetensors"
SECOND = "second"  # a folder with another encoder, whose vector follows this one's
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the quickest first
USUAL_WINDOW = 256
POOLING_FLAGS = {"cls_token": "first", "lasttoken": "last", "max_tokens": "max"}
POOLING_MODES = {"cls": "first", "lasttoken": "last", "max": "max"}  # as later releases write them
SHARD = re.compile(r"model-\d+-of-\d+\.safetensors")  # in place of WEIGHTS
ONNX_SHARD = re.compile(r"(.+\.onnx)_data_\d+")
DENSE_FILE = re.compile(r"\d+_Dense/(config\.json|model\.safetensors)")
BERTS = ("bert", "roberta", "xlm-roberta", "camembert")  # all but the first count positions from after the padding's


def needed_files(names: Collection[str], owner: str) -> list[str]:
    """Of those that a folder or the hub has. The network comes first: one in ONNX form, if there is any."""
    networks = [name for name in NETWORKS if name in names] or sorted(name for name in names if name.endswith(".onnx"))
    weights = [WEIGHTS] if WEIGHTS in names else sorted(filter(SHARD.fullmatch, names))
    if not networks and not weights:
        raise LogLogError(f"“{owner}” is not an encoder: it has no {WEIGHTS} and no .onnx file.")
    if TOKENISER not in names:
        raise LogLogError(f"“{owner}” cannot be used as an encoder: it has no {TOKENISER}.")
    network, *shards = networks[:1] or weights
    shards += sorted(name for name in names if (shard := ONNX_SHARD.fullmatch(name)) and shard[1] == network)
    others = *shards, f"{network}_data", f"{network}.data", TOKENISER, POOLING, LENGTH, PROMPTS, CONFIG, MODULES
    dense = [] if networks else sorted(filter(DENSE_FILE.fullmatch, names))
    return [network, *(name for name in others if name in names), *dense]


def _own_files(folder: Path) -> list[str]:
    paths = (path for pattern in ("*", "onnx/*", POOLING, "*_Dense/*") for path in folder.glob(pattern))
    return needed_files([path.relative_to(folder).as_posix() for path in filter(os.path.isfile, paths)], str(folder))


def _has_second(folder: Path) -> bool:
    return os.path.isfile(folder / SECOND / WEIGHTS)  # noqa: PTH113 - this never raises


def files_in(folder: Path) -> list[str]:
    second = _own_files(folder / SECOND) if _has_second(folder) else []
    return [*_own_files(folder), *(f"{SECOND}/{name}" for name in second)]


def hashed_files(names: Sequence[str]) -> list[str]:
    """Of an encoder's needed files, those that decide its vectors. Its pooling and prefix are named beside its hash."""
    if not names[0].endswith(".onnx"):
        return [name for name in names if name not in (POOLING, PROMPTS)]
    # Saved models know their encoder by a hash that never had the ONNX shards.
    return [name for name in names if name == TOKENISER or (name.startswith(names[0]) and not ONNX_SHARD.match(name))]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def joint_hash(hashes: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(hashes).encode()).hexdigest()


def damaged(folder: Path, part: str) -> LogLogError:
    return LogLogError(f"The encoder in “{folder}” is damaged: its {part} cannot be read. Download it again.")


def read_config(folder: Path, name: str) -> dict[str, Any]:
    with parsing(damaged(folder, name), OSError, TypeError, ValueError):
        return dict(json.loads((folder / name).read_bytes())) if (folder / name).exists() else {}


def _pooling(config: dict[str, Any]) -> str:
    flagged = (pooling for flag, pooling in POOLING_FLAGS.items() if config.get(f"pooling_mode_{flag}"))
    return POOLING_MODES.get(str(config.get("pooling_mode"))) or next(flagged, "mean")


def _prefix(config: dict[str, Any]) -> str:
    match config:
        case {"prompts": dict(prompts)}:
            return str(prompts.get(str(config.get("default_prompt_name"))) or prompts.get("classification") or "")
    return ""


def first_position(config: dict[str, Any]) -> int:
    padding = config.get("pad_token_id")
    return padding + 1 if config.get("model_type") in BERTS[1:] and isinstance(padding, int) else 0


def _window(folder: Path) -> int:
    stated = read_config(folder, LENGTH).get("max_seq_length")
    config = read_config(folder, CONFIG)
    window = min(stated, 2 * USUAL_WINDOW) if isinstance(stated, int) else USUAL_WINDOW  # attention costs its square
    positions = config.get("max_position_embeddings")
    return min(window, positions - first_position(config)) if isinstance(positions, int) else window


def _modules(folder: Path) -> list[tuple[str, str]]:
    """The kind and the folder of each step from a text to its vector."""
    with parsing(damaged(folder, MODULES), OSError, KeyError, TypeError, ValueError):
        listed = json.loads((folder / MODULES).read_bytes()) if (folder / MODULES).exists() else []
        steps = [(str(each["type"]), str(each["path"])) for each in listed]
    return [(kind.rpartition(".")[2] if kind.startswith("sentence_transformers.") else kind, at) for kind, at in steps]


class Unusable(LogLogError):
    """The encoder is sound, so that another download would not help."""

    def __init__(self, folder: Path, reason: str) -> None:
        super().__init__(f"LogLog cannot use the encoder in “{folder}”: {reason}.")


@dataclass(frozen=True)
class EncoderLayout:
    folder: Path
    network: Path
    sha256: str
    pooling: str
    prefix: str
    window: int
    second: EncoderLayout | None

    @classmethod
    def read(cls, folder: Path, is_second: bool = False) -> EncoderLayout:
        files = _own_files(folder)
        second = cls.read(folder / SECOND, is_second=True) if not is_second and _has_second(folder) else None
        with parsing(damaged(folder, "files"), OSError):
            hashes = [sha256_of(folder / name) for name in hashed_files(files)]
        hashes += [second.sha256, second.pooling, second.prefix] if second else []
        pooling, prefix = _pooling(read_config(folder, POOLING)), _prefix(read_config(folder, PROMPTS))
        return cls(folder, folder / files[0], joint_hash(hashes), pooling, prefix, _window(folder), second)

    @property
    def is_built(self) -> bool:
        """Whether LogLog makes the network from its weights."""
        return self.network.suffix != ".onnx"

    def weight_files(self) -> list[Path]:
        return [self.folder / name for name in _own_files(self.folder) if name == WEIGHTS or SHARD.fullmatch(name)]

    def dense_folders(self) -> list[str]:
        """Of the layers that follow the pooling, in their order."""
        return [at for kind, at in _modules(self.folder) if kind == "Dense" and DENSE_FILE.fullmatch(f"{at}/{WEIGHTS}")]

    def require_honoured(self, own_pooling: bool, prefix: str) -> None:
        """Refuses what its files ask for and LogLog would not do, since the vectors would be wrong without a sign."""
        steps = _modules(self.folder)
        dense = [("Dense", at) for at in self.dense_folders() if self.is_built]
        while steps and steps[-1][0] == "Normalize":  # every vector gets unit length anyway
            steps.pop()
        for step, expected in zip_longest(steps, [("Transformer", ""), ("Pooling", "1_Pooling"), *dense]):
            if step and (step != expected or (step[0] == "Pooling" and not (self.folder / POOLING).exists())):
                raise Unusable(self.folder, f"its {MODULES} has a step that LogLog cannot take ({step[0]})")
        config = read_config(self.folder, POOLING)
        flagged = [
            key.removeprefix("pooling_mode_") for key in config if key.startswith("pooling_mode_") and config[key]
        ]
        modes = [str(config["pooling_mode"])] if config.get("pooling_mode") else flagged
        if own_pooling and (len(modes) > 1 or not {*POOLING_FLAGS, *POOLING_MODES, "mean", "mean_tokens"} >= {*modes}):
            raise Unusable(self.folder, f"it pools by {' and '.join(modes)}. Choose another pooling")
        if prefix and config.get("include_prompt") is False:
            raise Unusable(self.folder, "it leaves its prefix out of the pooling")
