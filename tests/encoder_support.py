"""A tiny sentence encoder built to order, the same in numpy, and a stand-in for the hub that serves it."""

import hashlib
import json
import string
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from scipy.special import erf, softmax

from loglog_gui.engine.encoders.catalogue import PINNED, HubFile, HubModel
from tests.support import FILLER, TOPICS, write_folder

# The encoder knows these to belong to their topics. No corpus made by `topic_files` has them.
SYNONYMS = {"farm": "tractor oats", "sea": "yacht anchor", "sky": "planet nebula"}
MARKS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
WORDS = [*FILLER, "query", *" ".join([*TOPICS.values(), *SYNONYMS.values()]).split()]
PIECES = [*MARKS, *WORDS, *string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase), ".", ":"]
DIMENSIONS = 12


def embeddings(seed=0):
    table = np.random.default_rng(seed).normal(0, 0.1, (len(PIECES), DIMENSIONS))
    for axis, topic in enumerate(TOPICS):
        table[[PIECES.index(word) for word in f"{TOPICS[topic]} {SYNONYMS[topic]}".split()], axis] += 2
    return table.astype(np.float32)


def _network(seed):
    """Like a quantised one, it scales by the largest number in the whole batch. Each state sees the others too."""
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["own"]),
        helper.make_node("ReduceMean", ["own"], ["context"], axes=[1]),
        helper.make_node("Add", ["own", "context"], ["mixed"]),
        helper.make_node("ReduceMax", ["mixed"], ["largest"]),
        helper.make_node("Div", ["mixed", "largest"], ["scaled"]),
        helper.make_node("Tanh", ["scaled"], ["last_hidden_state"]),
    ]
    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, ["n", "t"]) for n in ("input_ids", "attention_mask")]
    output = helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, ["n", "t", DIMENSIONS])
    graph = helper.make_graph(nodes, "tiny", inputs, [output], [numpy_helper.from_array(embeddings(seed), "table")])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8).SerializeToString()


def _tokeniser():
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False) | {"special": True}
    vocabulary = {piece: number for number, piece in enumerate(PIECES)}
    model = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    return {
        "version": "1.0",
        "truncation": {"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0},
        "added_tokens": [{"id": number, "content": mark, **flags} for number, mark in enumerate(MARKS)],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 3], "cls": ["[CLS]", 2]},
        "model": {"type": "WordPiece", "vocab": vocabulary, **model},
    }


def encoder_files(seed=0, **configs):
    names = {"pooling": "1_Pooling/config.json", "length": "sentence_bert_config.json"}
    names["prompts"] = "config_sentence_transformers.json"
    files = {"onnx/model.onnx": _network(seed), "tokenizer.json": json.dumps(_tokeniser()).encode()}
    return files | {names[name]: json.dumps(config).encode() for name, config in configs.items()}


def write_encoder(folder, seed=0, **configs):
    return write_folder(folder, encoder_files(seed, **configs))


def expected_vector(*windows, pool=lambda states: states.mean(axis=0)):
    """Each window is whole words, parted by spaces."""
    total = 0
    for window in windows:
        own = embeddings()[[PIECES.index(piece) for piece in ["[CLS]", *window.split(), "[SEP]"]]].astype(float)
        mixed = own + own.mean(axis=0)
        vector = pool(np.tanh(mixed / mixed.max()))
        total = total + vector / np.linalg.norm(vector)
    return total / np.linalg.norm(total)


WIDTH, HEADS, LAYERS, POSITIONS = 32, 4, 2, 24
STEPS = [("Transformer", ""), ("Pooling", "1_Pooling")]


def safetensors(tensors, kind="F32"):
    table, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in tensors.items():
        stored = values.astype("<f2" if kind == "F16" else "<f4")
        stored = (stored.view("<u4") >> 16).astype("<u2").tobytes() if kind == "BF16" else stored.tobytes()
        table[name] = {"dtype": kind, "shape": values.shape, "data_offsets": [len(data), len(data + stored)]}
        data += stored
    header = json.dumps(table).encode()
    return len(header).to_bytes(8, "little") + header + data


def bert_weights():
    rng = np.random.default_rng(0)
    rows = {"word": len(PIECES), "position": POSITIONS, "token_type": 2}
    found = {f"embeddings.{name}_embeddings.weight": rng.normal(size=(n, WIDTH)) for name, n in rows.items()}
    shapes = {"embeddings.LayerNorm": (WIDTH,)}
    for at in (f"encoder.layer.{number}" for number in range(LAYERS)):
        square = "self.query", "self.key", "self.value", "output.dense"
        shapes |= {f"{at}.attention.{name}": (WIDTH, WIDTH) for name in square}
        shapes |= {f"{at}.intermediate.dense": (2 * WIDTH, WIDTH), f"{at}.output.dense": (WIDTH, 2 * WIDTH)}
        shapes |= {f"{at}.attention.output.LayerNorm": (WIDTH,), f"{at}.output.LayerNorm": (WIDTH,)}
    for name, shape in shapes.items():
        found[f"{name}.weight"] = rng.normal(len(shape) == 1, 0.25, shape)
        found[f"{name}.bias"] = rng.normal(0, 0.2, shape[0])
    return found


def bert_files(steps=STEPS, pooling=None, length=None, kind="F32", owner="", **config):
    sizes = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    configs = {
        "tokenizer.json": _tokeniser(),
        "config.json": {"model_type": "bert", "max_position_embeddings": POSITIONS, **sizes, **config},
        "1_Pooling/config.json": pooling or {"pooling_mode_mean_tokens": True},
        "sentence_bert_config.json": length or {},
        "modules.json": [{"type": f"sentence_transformers.models.{step}", "path": at} for step, at in steps],
    }
    weights = safetensors({owner + name: values for name, values in bert_weights().items()}, kind)
    return {"model.safetensors": weights} | {name: json.dumps(each).encode() for name, each in configs.items()}


def bert_states(window, first_position=0):
    """In double precision, with nothing rounded."""
    weights = bert_weights()

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        standard = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    ids = [PIECES.index(piece) for piece in ["[CLS]", *window.split(), "[SEP]"]]
    rows = {"word": ids, "position": first_position + np.arange(len(ids)), "token_type": 0}
    x = norm(sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items()), "embeddings")
    for at in (f"encoder.layer.{number}" for number in range(LAYERS)):
        heads = (np.hsplit(linear(x, f"{at}.attention.self.{name}"), HEADS) for name in ("query", "key", "value"))
        mixed = np.hstack(
            [softmax(q @ k.T / np.sqrt(WIDTH / HEADS), axis=1) @ v for q, k, v in zip(*heads, strict=True)]
        )
        x = norm(x + linear(mixed, f"{at}.attention.output.dense"), f"{at}.attention.output")
        inner = linear(x, f"{at}.intermediate.dense")
        x = norm(x + linear(inner * (1 + erf(inner / np.sqrt(2))) / 2, f"{at}.output.dense"), f"{at}.output")
    return x


class Hub(BaseHTTPRequestHandler):
    """It lists `some/tiny`, and has the files of `some/other` too. `server.fault` spoils the network's download,
    and each of `server.passing` one request."""

    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        server = self.server
        server.requests.append((self.command, self.path, dict(self.headers)))
        name = self.path.removeprefix(f"/some/tiny/resolve/{'a' * 40}/")
        listing = {"id": "some/tiny", "sha": "a" * 40, "siblings": [{"rfilename": each} for each in server.files]}
        body = json.dumps(listing).encode() if self.path.startswith("/api/models/some/tiny") else server.files.get(name)
        body = body or server.others.get(self.path.removeprefix(f"/some/other/resolve/{'b' * 40}/"))
        fault = server.fault if self.command == "GET" and name.endswith(".onnx") else ""
        fault = server.passing.pop(0) if server.passing else fault
        body = b"<html>Please log in</html>" if server.fault == "portal" else body
        self.send_response(404 if body is None else 503 if fault == "busy" else 200)
        body = body or b""
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write({"cut": body[:100], "garbled": body[::-1]}.get(fault, body))


@contextmanager
def serving(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.fault, server.daemon_threads = encoder_files(), [], "", False
        server.others, server.passing = {}, []
        monkeypatch.setattr("loglog_gui.engine.encoders.download.PAUSES", (0, 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


def pin(server, monkeypatch):
    """The tiny encoder in the English one's place, and the tiny BERT in that of the second network."""

    def listed(files):
        return tuple(HubFile(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items())

    server.others = bert_files()
    english = HubModel("english", "some/tiny", "a" * 40, listed(server.files))
    second = HubModel("", "some/other", "b" * 40, listed(server.others), prefix="query: ")
    monkeypatch.setitem(PINNED, "english", english)
    monkeypatch.setitem(PINNED, "english-plus", english._replace(name="english-plus", second=second))
    return server
