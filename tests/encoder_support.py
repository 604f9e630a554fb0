"""A tiny sentence encoder built to order, the same in numpy, and a stand-in for the hub that serves it."""

import hashlib
import json
import string
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from onnx import TensorProto, helper, numpy_helper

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


class Hub(BaseHTTPRequestHandler):
    """It has one repository, `some/tiny`. `server.fault` spoils the network's download."""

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
        fault = server.fault if self.command == "GET" and name.endswith(".onnx") else ""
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
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
