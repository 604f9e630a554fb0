"""Networks that are built from their weights, against the same sums in numpy."""

import json

import numpy as np
import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.encoders import network
from loglog_gui.engine.encoders.encoding import encode_uncached
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.encoders.store import open_encoder
from tests import encoder_support
from tests.encoder_support import POSITIONS, STEPS, WIDTH, bert_files, bert_states, encoder_files, safetensors
from tests.support import write_folder

pytestmark = pytest.mark.usefixtures("empty_cache")
TEXT = "the ship of wheat and the comet"
DENSE = [*STEPS, ("Dense", "2_Dense")]


def opened(folder, files, **settings):
    return open_encoder(EncoderSettings(str(write_folder(folder / "e", files)), **settings))


def cosine(encoder, expected, text=TEXT):
    return encode_uncached(encoder, [text], Progress())[0] @ expected / np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("given", "first_position"),
    [
        ({}, 0),
        ({"kind": "F16"}, 0),
        ({"kind": "BF16", "owner": "bert."}, 0),
        ({"model_type": "xlm-roberta", "pad_token_id": 1}, 2),
    ],
)
def test_the_graph_does_berts_sums(tmp_path, monkeypatch, given, first_position):
    monkeypatch.setattr(network, "LEAST_AGREEMENT", -1)
    encoder = opened(tmp_path, bert_files(**given))
    assert encoder.identity.window == POSITIONS - first_position
    assert cosine(encoder, bert_states(TEXT, first_position).mean(axis=0)) > 0.999


def test_a_network_that_rounding_would_spoil_stays_exact(tmp_path, monkeypatch):
    weights = encoder_support.bert_weights()
    weights["encoder.layer.1.intermediate.dense.bias"][0] = 3000  # one huge state, which nothing reads
    weights["encoder.layer.1.output.dense.weight"][:, 0] = 0
    monkeypatch.setattr(encoder_support, "bert_weights", lambda: weights)
    expected = bert_states(TEXT).mean(axis=0)
    assert cosine(opened(tmp_path / "tried", bert_files()), expected) > 0.999
    monkeypatch.setattr(network, "LEAST_AGREEMENT", -1)
    assert cosine(opened(tmp_path / "untried", bert_files()), expected) < 0.95


def test_the_steps_of_modules_json_are_taken(tmp_path):
    rng = np.random.default_rng(1)
    matrix, bias = rng.normal(0, 0.3, (8, WIDTH)), rng.normal(size=8)
    files = bert_files([*DENSE, ("Normalize", "3_Normalize")], {"pooling_mode_cls_token": True}, {"max_seq_length": 5})
    files["2_Dense/config.json"] = json.dumps({"activation_function": "torch.nn.modules.activation.Tanh"}).encode()
    files["2_Dense/model.safetensors"] = safetensors({"linear.weight": matrix, "linear.bias": bias})
    parts = [np.tanh(matrix @ bert_states(window)[0] + bias) for window in ("the ship of", "wheat and comet")]
    expected = sum(part / np.linalg.norm(part) for part in parts)
    assert cosine(opened(tmp_path, files), expected, "the ship of wheat and comet") > 0.995


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (bert_files([*STEPS, ("LSTM", "2_LSTM")]), r"cannot take \(LSTM\)"),
        (bert_files([*STEPS, ("Normalize", "2_Normalize"), ("LayerNorm", "3")]), "cannot take"),
        (bert_files(DENSE), "Dense step needs"),
        (encoder_files(pooling={}) | {"modules.json": bert_files(DENSE)["modules.json"]}, r"cannot take \(Dense\)"),
        (bert_files(pooling={"pooling_mode_weightedmean_tokens": True}), "pools by weightedmean"),
        (bert_files(pooling={"pooling_mode_cls_token": True, "pooling_mode_max_tokens": True}), "cls_token and max"),
        (bert_files(pooling={"include_prompt": False}), "leaves its prefix out"),
        (bert_files(hidden_act="relu"), "its hidden_act is relu"),
        (bert_files(position_embedding_type="alibi"), "not shaped like BERT"),
        (bert_files(num_hidden_layers=3), "damaged: its model.safetensors"),
        (bert_files(num_attention_heads=0), "damaged: its config.json"),
        (bert_files(num_attention_heads=5), "damaged|does not run"),
        (bert_files() | {"model.safetensors": bert_files()["model.safetensors"][:-9]}, "damaged: its model"),
        (bert_files() | {"model.safetensors": b"version https://git-lfs"}, "damaged: its model"),
        (bert_files() | {"modules.json": b"[1]"}, "damaged: its modules.json"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_what_would_give_wrong_vectors_is_refused(tmp_path, files, message):
    with pytest.raises(LogLogError, match=message):
        opened(tmp_path, files, encoder_prefix="query")


def test_the_same_weights_in_another_shape_are_another_encoder(tmp_path):
    one, other = (opened(tmp_path / str(heads), bert_files(num_attention_heads=heads)) for heads in (2, 4))
    assert one.identity.sha256 != other.identity.sha256
