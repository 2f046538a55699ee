"""Streams on loopback, and a stand-in for PortAudio."""

import io
import subprocess
import sys
import threading
import wave
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.live import streams
from fontsearch.live.sources import open_source
from fontsearch.progress import SILENT

TONE = np.sin(np.arange(3 * 16_000) / 8).astype(np.float32) / 2


@pytest.fixture(autouse=True)
def quick(monkeypatch, program):
    program("ffmpeg")
    monkeypatch.setattr(streams, "_BETWEEN_TRIES", 0.01)


def wav_bytes(*channels):
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((len(channels), 2, 16_000, 0, "NONE", ""))
        file.writeframes((np.stack(channels, axis=1) * 32767).astype("<i2").tobytes())
    return data.getvalue()


@contextmanager
def station(*answers, segment=b""):
    """Gives each (body, stated length) in turn, and then 404. A .ts file is always `segment`."""
    left = list(answers)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.endswith(".ts"):
                body, length = segment, len(segment)
            else:
                body, length = left.pop(0) if left else (None, None)
            self.send_response(200 if body else 404)
            if length:
                self.send_header("Content-Length", length)
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://me:secret@127.0.0.1:{server.server_port}/talk?key=secret"
        server.shutdown()


def test_a_live_stream_that_drops_is_tried_again_and_its_key_is_never_shown():
    command = ["ffmpeg", "-v", "error", "-i", "-", "-f", "adts", "-"]
    part = subprocess.run(command, input=wav_bytes(TONE), capture_output=True).stdout
    notes, heard = [], []
    with station((part, None), (None, None), (part, None)) as address:
        source = open_source(address, SimpleNamespace(note=notes.append), patience=3)
        for block in source.blocks:
            heard.append(block)
            if sum(map(len, heard)) > 1.9 * len(TONE):
                break
    dropped, back = notes
    assert "dropped" in dropped
    assert "is back" in back
    assert "secret" not in dropped + back + source.name


def test_hls_is_joined_at_its_newest_segment_and_not_heard_again_once_it_is_over():
    command = ["ffmpeg", "-v", "error", "-i", "-", "-f", "mpegts", "-"]
    part = subprocess.run(command, input=wav_bytes(TONE), capture_output=True).stdout
    live = b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n"
    live += b"#EXTINF:0.1,\npart.ts\n" * 3
    playlists = [live, *[live + b"#EXT-X-ENDLIST\n"] * 2]
    with station(*((each, len(each)) for each in playlists), segment=part) as address:
        source = open_source(address.replace("talk", "talk.m3u8"), SILENT, 5)
        assert sum(map(len, source.blocks)) == pytest.approx(len(TONE), rel=0.05)
    assert source.paced


def test_a_recording_is_taken_up_where_it_broke_off_and_then_ends():
    whole = wav_bytes(np.tile(TONE, 4))
    with station((whole[: len(whole) // 2], len(whole)), (whole, len(whole))) as address:
        heard = np.concatenate(list(open_source(address, SILENT, 5).blocks))
    assert len(heard) == pytest.approx(4 * len(TONE), abs=200)


def test_an_address_with_nothing_there_is_refused():
    with station() as address, pytest.raises(FontsearchError, match=r"talk: cannot be read.*404"):
        list(open_source(address, SILENT, 60).blocks)


def test_channels_out_of_phase_do_not_cancel_and_nothing_is_held_back():
    blocks = iter(np.split(np.stack([TONE, -TONE], axis=1), 60))
    assert np.abs(next(streams.mixed(blocks))).max() > 0.4
    assert len(list(blocks)) == 59


@pytest.fixture
def portaudio(monkeypatch):
    def device(name, inputs):
        return {
            "name": name,
            "hostapi": 0,
            "max_input_channels": inputs,
            "default_samplerate": 48e3,
        }

    @contextmanager
    def stream(*, callback, channels, blocksize, **_):
        for _ in range(20):
            callback(np.full((blocksize, channels), 0.25, np.float32), blocksize, None, None)
        yield

    devices = [device("Speakers", 0), device("Built-in", 1), device("USB Podium", 2)]
    module = SimpleNamespace(
        query_devices=lambda number=None: devices if number is None else devices[number],
        query_hostapis=lambda number: {"name": "ALSA"},
        default=SimpleNamespace(device=(1, 0)),
        InputStream=stream,
        PortAudioError=ZeroDivisionError,
    )
    monkeypatch.setitem(sys.modules, "sounddevice", module)


def test_microphones_are_listed_and_chosen(portaudio, run):
    rows = [row.split() for row in run("live", "--list-devices").out.splitlines()[1:]]
    assert rows == [["mic:1", "Built-in", "ALSA", "yes"], ["mic:2", "USB", "Podium", "ALSA"]]
    names = [open_source(name, SILENT, 0).name for name in ("mic", "mic:2", "mic:podium")]
    assert names == ["Built-in", "USB Podium", "USB Podium"]
    with pytest.raises(UsageError, match="--list-devices"):
        open_source("mic:0", SILENT, 0)


@pytest.mark.parametrize("name", ["mic:1", "mic:2"])
def test_a_microphone_is_resampled_and_its_loss_is_reported(portaudio, monkeypatch, name):
    monkeypatch.setattr("fontsearch.live.microphone._MUTE_SECONDS", 0.01)
    heard = []
    with pytest.raises(FontsearchError, match="has stopped"):
        heard.extend(open_source(name, SILENT, 0).blocks)
    assert sum(map(len, heard)) == pytest.approx(16_000, abs=50)
    assert heard[5] == pytest.approx(0.25, abs=0.001)
