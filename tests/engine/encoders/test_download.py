from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.encoders import download
from loglog_gui.engine.encoders.encoding import encode_uncached
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.encoders.store import folder_of
from loglog_gui.engine.workflow.encode import needed_download, obtain
from tests.encoder_support import (
    DIMENSIONS,
    WIDTH,
    Hub,
    bert_files,
    bert_states,
    bert_weights,
    embeddings,
    expected_vector,
    safetensors,
)
from tests.support import refusal, result, run


def kept(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def failure(*arguments):
    code, out, err = run(*arguments)
    assert (code, out) == (2, "")
    return err.splitlines()[-1]


def test_a_named_encoder_is_fetched_once_and_nothing_of_the_users_is_sent(hub, topics, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    hub.files |= {"pytorch_model.bin": b"large", "../../escape.onnx": b"x"}
    code, _, err = run(
        "compare", topics, "--encoder", "https://huggingface.co/some/tiny", "--models=svm:meaning=encoder"
    )
    assert code == 0
    assert "Downloading some/tiny (0.00" in err
    assert {path.name for path in kept(folder_of("some/tiny"))} == {"model.onnx", "tokenizer.json", "checksum"}
    assert {method for method, *_ in hub.requests} == {"GET", "HEAD"}
    assert "secret" not in str(hub.requests)
    hub.requests.clear()
    assert result("download", "Some/Tiny")["path"] == str(folder_of("some/tiny"))
    assert hub.requests == []


def test_the_pinned_encoders_size_is_known_offline_and_a_damaged_copy_is_replaced(pinned):
    assert needed_download(EncoderSettings(" English"), Progress()).size == sum(map(len, pinned.files.values()))
    assert pinned.requests == []
    sound = result("download")["sha256"]
    with (folder_of("english") / "tokenizer.json").open("a") as file:
        file.write(" ")
    assert result("download")["sha256"] == sound


def test_a_named_encoder_whose_weights_have_changed_on_the_disk_is_fetched_again(hub):
    sound = result("download", "some/tiny")["sha256"]
    network, weights = folder_of("some/tiny") / "onnx" / "model.onnx", embeddings()[5].tobytes()
    network.write_bytes(network.read_bytes().replace(weights, bytes(len(weights))))
    hub.requests.clear()
    assert result("download", "some/tiny")["sha256"] == sound
    assert hub.requests


@pytest.mark.parametrize(
    ("fault", "message"),
    [("cut", "was interrupted"), ("garbled", "was damaged"), ("busy", "error 503"), ("portal", "want a log-in")],
)
def test_a_failed_download_says_why_keeps_nothing_and_can_be_tried_again(hub, empty_cache, fault, message):
    hub.fault = fault
    assert message in failure("download", "some/tiny")
    assert kept(empty_cache) == []
    hub.fault = ""
    assert result("download", "some/tiny")["encoder"] == "some/tiny"


def test_a_passing_fault_at_any_step_is_tried_again(hub):
    hub.passing = ["busy", "", "busy", "", "", "busy", "cut", ""]  # the listing, two sizes, and the network
    result("download", "some/tiny")
    assert hub.passing == []
    assert (folder_of("some/tiny") / "onnx" / "model.onnx").read_bytes() == hub.files["onnx/model.onnx"]


@pytest.fixture
def setenv(monkeypatch):
    """The library reads these as it makes its one session."""
    for name in "no_proxy", "all_proxy", "http_proxy", "https_proxy":
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    huggingface_hub.close_session()
    yield monkeypatch.setenv
    huggingface_hub.close_session()


class HubBehindSocks(Hub):
    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")  # no password is needed
        self.rfile.read(10)  # where to, which is this very server
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


def test_a_socks_proxy_is_used(hub, setenv):
    hub.RequestHandlerClass = HubBehindSocks
    setenv("ALL_PROXY", f"socks5://127.0.0.1:{hub.server_port}")
    assert result("download", "some/tiny")["encoder"] == "some/tiny"


def test_a_wrong_setting_of_the_network_is_named(hub, setenv, tmp_path):
    setenv("ALL_PROXY", f"socks4://127.0.0.1:{hub.server_port}")
    assert "ALL_PROXY" in failure("download", "some/tiny")
    setenv("ALL_PROXY", "")
    setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    assert "SSL_CERT_FILE" in failure("download", "some/tiny")
    assert hub.requests == []


def test_every_shard_of_the_weights_is_fetched(hub):
    hub.files["onnx/model.onnx_data_1"] = b"more"
    assert (Path(result("download", "some/tiny")["path"]) / "onnx" / "model.onnx_data_1").read_bytes() == b"more"


def test_weights_in_shards_give_the_same_vector(hub):
    hub.files, tensors = bert_files(), list(bert_weights().items())
    del hub.files["model.safetensors"]
    hub.files |= {f"model-0000{n + 1}-of-00002.safetensors": safetensors(dict(tensors[n::2])) for n in range(2)}
    [vector] = encode_uncached(obtain(EncoderSettings("some/tiny"), Progress()), ["the ship"], Progress())
    expected = bert_states("the ship").mean(axis=0)
    assert vector @ expected / np.linalg.norm(expected) == pytest.approx(1, abs=2e-3)


def test_offline_there_is_a_plain_message_and_the_rest_works(hub, topics):
    hub.shutdown()
    hub.server_close()
    assert "Is this computer online?" in failure("compare", topics, "--encoder=english")
    assert result("compare", topics, "--models=svm")["results"][0]["accuracy"] > 0.5


def test_a_name_that_is_nothing_is_refused(hub):
    assert "offers no such encoder" in refusal("download", "some/other")
    assert "There is no encoder “englsh”" in refusal("download", "englsh")
    del hub.files["onnx/model.onnx"]
    assert "no model.safetensors and no .onnx file" in refusal("download", "some/tiny")


def test_cancel_is_heard_within_a_file_and_keeps_nothing(pinned, empty_cache, monkeypatch):
    monkeypatch.setattr(download, "CHUNK", 500)
    reported = []
    progress = Progress(lambda done, message: (reported.append(done), done > 0.2 and progress.cancel()))
    with pytest.raises(Cancelled):
        obtain(EncoderSettings("english"), progress)
    assert 0.2 < max(reported) < 0.3
    assert kept(empty_cache) == []


def test_a_model_never_downloads_unasked(pinned, topics, tmp_path, monkeypatch):
    model = tmp_path / "m.loglog"
    result("train", topics, "--model=svm:meaning=encoder", "--encoder=english", "-o", model)
    labels = result("predict", model, topics)["predictions"]
    monkeypatch.setenv("LOGLOG_CACHE", str(tmp_path / "another computer"))
    pinned.requests.clear()
    assert "not on this computer" in refusal("predict", model, topics)
    assert "needs a sentence encoder" in refusal("compare", topics, "--models=svm:meaning=encoder")
    assert "None of these models uses" in run("compare", topics, "--models=svm", "--encoder=english")[2]
    assert pinned.requests == []
    assert result("predict", model, topics, "--encoder=english")["predictions"] == labels


def test_weights_are_fetched_by_name_and_an_unusable_encoder_only_once(hub):
    hub.files = bert_files(model_type="mpnet")
    assert "not shaped like BERT" in failure("download", "some/tiny")
    hub.requests.clear()
    assert "not shaped like BERT" in failure("download", "some/tiny")
    assert hub.requests == []


def test_two_networks_give_one_vector_each_in_its_own_way(pinned):
    encoder = obtain(EncoderSettings("English-Plus"), Progress())
    assert (encoder.identity.dimensions, encoder.identity.second) == (DIMENSIONS + WIDTH, WIDTH)
    [vector] = encode_uncached(encoder, ["the ship"], Progress())
    second = bert_states("query : the ship").mean(axis=0)
    assert np.sqrt(2) * vector[:DIMENSIONS] == pytest.approx(expected_vector("the ship"), abs=1e-3)
    assert np.sqrt(2) * vector[DIMENSIONS:] @ second / np.linalg.norm(second) == pytest.approx(1, abs=2e-3)


def test_a_damaged_second_network_leaves_nothing_of_the_first(pinned, empty_cache):
    pinned.others["model.safetensors"] = pinned.others["model.safetensors"][::-1]
    assert "was damaged" in failure("download", "english-plus")
    assert kept(empty_cache) == []


@pytest.mark.slow
def test_a_model_of_two_networks_asks_for_both(pinned, topics, tmp_path, monkeypatch):
    model = tmp_path / "m.loglog"
    result("train", topics, "--model=svm:meaning=encoder", "--encoder=english-plus", "-o", model)
    labels = result("predict", model, topics)["predictions"]
    monkeypatch.setenv("LOGLOG_CACHE", str(tmp_path / "another computer"))
    pinned.requests.clear()
    assert "--encoder english-plus downloads it" in refusal("predict", model, topics)
    assert pinned.requests == []
    assert "is different" in failure("predict", model, topics, "--encoder=english")
    assert result("predict", model, topics, "--encoder=english-plus")["predictions"] == labels
