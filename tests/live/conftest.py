from types import SimpleNamespace

import pytest

from tests.support.talks import Loudness


@pytest.fixture
def scripted(monkeypatch):
    """The voice detector takes a `Script`'s levels for speech."""
    model = SimpleNamespace(session=Loudness())
    monkeypatch.setattr("faster_whisper.vad.get_vad_model", lambda: model)
