"""What an encoder's folder holds, as sentence-transformers and Optimum lay it out."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.damage import parsing
from ..base.errors import LogLogError

TOKENISER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
LENGTH = "sentence_bert_config.json"
PROMPTS = "config_sentence_transformers.json"
CONFIG = "config.json"
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the quickest first
USUAL_WINDOW = 256
POOLING_FLAGS = {"cls_token": "first", "lasttoken": "last", "max_tokens": "max"}
POOLING_MODES = {"cls": "first", "lasttoken": "last", "max": "max"}  # as later releases write them


def needed_files(names: Collection[str], owner: str) -> list[str]:
    """Of those that a folder or the hub has. The network comes first."""
    networks = [name for name in NETWORKS if name in names] or sorted(name for name in names if name.endswith(".onnx"))
    if not networks:
        raise LogLogError(f"“{owner}” is not an encoder in ONNX form: it has no .onnx file.")
    if TOKENISER not in names:
        raise LogLogError(f"“{owner}” cannot be used as an encoder: it has no {TOKENISER}.")
    others = f"{networks[0]}_data", f"{networks[0]}.data", TOKENISER, POOLING, LENGTH, PROMPTS, CONFIG
    return [networks[0], *(name for name in others if name in names)]


def files_in(folder: Path) -> list[str]:
    found = filter(os.path.isfile, (path for pattern in ("*", "onnx/*", POOLING) for path in folder.glob(pattern)))
    return needed_files([path.relative_to(folder).as_posix() for path in found], str(folder))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def joint_hash(hashes: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(hashes).encode()).hexdigest()


def damaged(folder: Path, part: str) -> LogLogError:
    return LogLogError(f"The encoder in “{folder}” is damaged: its {part} cannot be read. Download it again.")


def _config(folder: Path, name: str) -> dict[str, Any]:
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


def _window(folder: Path) -> int:
    stated = _config(folder, LENGTH).get("max_seq_length")
    positions = _config(folder, CONFIG).get("max_position_embeddings")
    if isinstance(stated, int):
        return min(stated, 2 * USUAL_WINDOW)  # attention's cost grows with the square
    return min(positions, USUAL_WINDOW) if isinstance(positions, int) else USUAL_WINDOW


@dataclass(frozen=True)
class EncoderLayout:
    folder: Path
    network: Path
    sha256: str
    pooling: str
    prefix: str
    window: int

    @classmethod
    def read(cls, folder: Path) -> EncoderLayout:
        files = files_in(folder)
        with parsing(damaged(folder, "files"), OSError):
            hashes = [sha256_of(folder / name) for name in files if name == TOKENISER or name.startswith(files[0])]
        sha256 = joint_hash(hashes)
        pooling = _pooling(_config(folder, POOLING))
        return cls(folder, folder / files[0], sha256, pooling, _prefix(_config(folder, PROMPTS)), _window(folder))
