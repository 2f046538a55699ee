import json
import shutil
import socket
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import ctranslate2
import faster_whisper.utils
import huggingface_hub.constants
import huggingface_hub.file_download
import huggingface_hub.utils
import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.speech import WhisperTranscriber, weights
from fontsearch.speech.devices import Device
from fontsearch.speech.models import Folder, Repository, find_model
from fontsearch.speech.weights import converted, load

WHISPER = {"model_type": "whisper", "encoder_layers": 1}


@pytest.fixture(scope="module")
def tiny():
    """whisper-tiny as published, and as converted."""
    model = find_model("tiny")
    model.need("generation_config.json"), model.need("tokenizer.json")
    return model.weights()[0].parent, converted(model)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "_cache", lambda: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Only `tiny`, which is set up before this, may use the real hub."""

    def guard(owner, name, host_of):
        usual = getattr(owner, name)

        def guarded(*args, **options):
            if (host := host_of(*args)) != "127.0.0.1":
                pytest.fail(f"the test tried to reach {host}")
            return usual(*args, **options)

        monkeypatch.setattr(owner, name, guarded)

    guard(socket, "getaddrinfo", lambda host, *_: host)
    guard(socket.socket, "connect", lambda _, address: address[0])
    # A proxy, or a connection kept open by an earlier download, would be a way round.
    monkeypatch.setenv("no_proxy", "*")
    (getattr(huggingface_hub, "close_session", None) or huggingface_hub.utils.reset_sessions)()


@pytest.fixture
def hear(wav, voices):
    path, _ = wav(*voices("emodb/03a05Nd"))
    return lambda model, language=None: WhisperTranscriber(model)(path, language)


def assert_heard(words):
    assert "befindet sich" in "".join(word.text for word in words)
    assert words[0].start < 0.5 < 2.5 < words[-1].end


def stub(name, config=WHISPER, file="model.safetensors"):
    (folder := Path(name)).mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(config))
    (folder / file).write_bytes(b"not weights")
    return folder


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(("name", "theirs"), faster_whisper.utils._MODELS.items())
def test_each_of_faster_whispers_names_means_the_same_model(name, theirs):
    ours = find_model(name).name
    size = theirs.rpartition("whisper-")[2].replace("large-v1", "large")
    assert ours == (theirs if name.startswith("distil") else f"openai/whisper-{size}")


@pytest.mark.parametrize("name", ["base", " Base", "whisper-base", "openai/whisper-base"])
def test_what_an_earlier_release_converted_is_still_used(name, cache):
    (cache / "base").mkdir(parents=True)
    assert converted(find_model(name)) == cache / "base"


@pytest.mark.parametrize(
    "name",
    ["models/whisper-smal", "modles/whisper-small", "./a/b", "../a", "~/a", "~nobody-here/a",
     "/a/b", "a/b/c", "a/b/", r"C:\models\a", Path("a/b"), Path("base"), "a/" + "b" * 300],
)  # fmt: skip
def test_a_mistyped_folder_is_not_a_download(name):
    stub("models/whisper-small")
    with pytest.raises(UsageError, match="there is no such folder"):
        WhisperTranscriber(name)


def test_a_folder_wins_over_a_name_only_if_it_holds_a_model():
    stub("small"), stub("base", file="notes.txt"), stub("acme/other")
    assert isinstance(find_model("small"), Folder)
    assert find_model("base").name == "openai/whisper-base"
    assert find_model("hf://acme/ears").name == "acme/ears"
    assert isinstance(find_model("someone/ears"), Repository)


@pytest.mark.parametrize(
    ("config", "file", "message"),
    [
        ({"model_type": "bert"}, "model.safetensors", "is not a Whisper model"),
        (WHISPER, "pytorch_model.bin", "convert pytorch_model.bin with"),
        ([1], "model.bin", "config.json: cannot be read"),
    ],
)
def test_a_folder_that_cannot_be_used_is_refused_at_once(config, file, message):
    with pytest.raises(FontsearchError, match=message):
        WhisperTranscriber(stub("mine", config, file))


@pytest.mark.parametrize("layout", [0, 1])
def test_broken_weights_are_named_and_leave_nothing(layout, tiny, cache):
    config = json.loads((tiny[layout] / "config.json").read_text())
    folder = stub("mine", config, ["model.safetensors", "model.bin"][layout])
    with pytest.raises(FontsearchError, match="mine: cannot be read as a Whisper model"):
        converted(find_model(folder))
    assert not list(cache.glob("folder*"))


def test_only_our_own_copy_is_to_be_deleted(cache):
    for folder, remedy in ((cache / "a", "delete the folder"), ("mine", "check that its files")):
        with pytest.raises(FontsearchError, match=remedy):
            load(faster_whisper.WhisperModel, stub(folder, file="model.bin"))


def test_a_fine_tuned_model_in_shards_with_no_tokenizer(tiny, hear):
    (folder := Path("mine")).mkdir()
    shutil.copy(tiny[0] / "config.json", folder)
    tensors = load_file(tiny[0] / "model.safetensors")
    tensors["proj_out.weight"] = tensors.pop("model.decoder.embed_tokens.weight")
    shards = {name: f"model-{n % 2}.safetensors" for n, name in enumerate(tensors)}
    for shard in set(shards.values()):
        part = {n: t.astype(ml_dtypes.bfloat16) for n, t in tensors.items() if shards[n] == shard}
        save_file(part, folder / shard)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    assert_heard(hear("mine"))
    before = find_model("mine").cache_name
    save_file({}, folder / "model-0.safetensors")
    assert find_model("mine").cache_name != before


def test_a_converted_folder_is_run_where_it_lies(tiny, hear, cache):
    assert_heard(hear(tiny[1]))
    assert not cache.exists()


@pytest.mark.parametrize("heads", [None, [[2, 2], [23, 4]], [[3, 19]]])
def test_a_distilled_model_that_lists_its_teachers_heads(tiny, hear, heads):
    folder = Path(shutil.copytree(tiny[1], "mine"))
    edit(folder / "config.json", alignment_heads=heads)
    before = (folder / "config.json").read_bytes()
    assert_heard(hear(folder, "de"))
    assert (folder / "config.json").read_bytes() == before


def test_128_mel_bins_in_a_folder_that_does_not_say_so(tiny, hear):
    folder = Path(shutil.copytree(tiny[0], "wide"))
    tensors = load_file(folder / "model.safetensors")
    narrow, wide = map(faster_whisper.feature_extractor.FeatureExtractor, (80, 128))
    # Each of tiny's bins is made the mean of the finer bins under it.
    shares = narrow.mel_filters @ wide.mel_filters.T
    shares /= shares.sum(axis=1, keepdims=True)
    first = "model.encoder.conv1.weight"
    tensors[first] = np.einsum("oik,ij->ojk", tensors[first], shares).copy()
    save_file(tensors, folder / "model.safetensors")
    edit(folder / "config.json", num_mel_bins=128)
    bare = Path(shutil.copytree(converted(find_model(folder)), "bare"))
    (bare / "preprocessor_config.json").unlink()
    assert_heard(hear(bare, "de"))


class Hub(BaseHTTPRequestHandler):
    """Serves the folders under the working directory's "hub" as repositories."""

    def do_HEAD(self):
        self.server.seen.append(self.path)
        owner, name, _, _, file = self.path.strip("/").split("/")
        self.file = Path("hub", owner, name, file)
        self.send_response(200 if self.file.exists() else 404)
        if not self.file.parent.exists():
            self.send_header("X-Error-Code", "RepoNotFound")
        elif not self.file.exists():
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{sha256(file.encode()).hexdigest()}"')
        self.send_header("Content-Length", self.file.stat().st_size if self.file.exists() else 0)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.file.read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch, tiny):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.seen = []
        url = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub-cache"),
        }.items():
            monkeypatch.setattr(huggingface_hub.constants, name, value)
            # Some releases copy the constants when they are imported.
            monkeypatch.setattr(huggingface_hub.file_download, name, value, raising=False)
        assert huggingface_hub.hf_hub_url("acme/ears", "config.json").startswith(url)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_converted_model_on_the_hub_is_fetched_once(hub, tiny, hear):
    shutil.copytree(tiny[1], "hub/acme/ears")
    assert_heard(hear("acme/ears", "de"))
    hub.seen.clear()
    assert (converted(find_model("acme/ears")) / "model.bin").is_file()
    assert not hub.seen


def test_a_distilled_model_knows_only_english(hub, tiny, hear):
    shutil.copytree(tiny[1], "hub/Systran/faster-distil-whisper-large-v3")
    with pytest.raises(UsageError, match=r"ja: .*knows only English"):
        hear("distil-large-v3", "ja")


def test_a_wrong_hub_id_downloads_no_weights(hub):
    stub("hub/acme/bert", {"model_type": "bert"})
    for name, message in (("bert", "is not a Whisper model"), ("none", "neither a folder nor")):
        with pytest.raises(UsageError, match=f"acme/{name}: .*{message}"):
            converted(find_model(f"acme/{name}"))
    assert all(path.endswith("/config.json") for path in hub.seen)


@pytest.mark.parametrize(
    ("name", "cards", "expected"),
    [
        ("CPU", 1, ("cpu", 0)),
        ("auto", 0, ("cpu", 0)),
        ("auto", 2, ("cuda", 0)),
        ("cuda:1", 2, ("cuda", 1)),
        ("cuda", 0, "no NVIDIA card"),
        ("cuda:2", 2, "the last one is cuda:1"),
        ("mps", 1, "choose cpu, cuda"),
    ],
)
def test_devices(name, cards, expected, monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: cards)
    if isinstance(expected, str):
        with pytest.raises(UsageError, match=expected):
            WhisperTranscriber(device=name)
    else:
        assert Device.named(name) == expected


@pytest.mark.parametrize(
    ("kind", "supported", "expected"),
    [
        ("cuda", "float32 float16 int8_float16 int8_float32", "float16"),
        ("cuda", "float32 int8_float32", "int8_float32"),
        ("cpu", "float32 int8_float32", "int8_float32"),
        ("cpu", "float32", "float32"),
    ],
)
def test_the_compute_type_is_one_that_the_device_has(kind, supported, expected, monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda *_: supported.split())
    assert Device(kind).compute_type == expected
