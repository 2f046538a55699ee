"""Run the web application on a loopback port, over a small index of made fonts."""

import json
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from fontsearch.indexing.build import build_index
from fontsearch.web import server
from fontsearch.web.app import create_app

HAPPY = ["happy", "cheerful", "playful"]
SAD = ["sad", "gloomy", "lonely"]
HOSTILE = 'Evil"; } </style><img src=x onerror="window.broken=1"> \\ 書体'


@contextmanager
def serving(index=None, **options):
    """A client of the running server."""
    with server.listen("127.0.0.1", 0) as listener, TemporaryDirectory() as cache:
        options.setdefault("cache", Path(cache))
        running = server.configured(create_app(index, **options))
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(
                base_url=server.address_of(listener), timeout=60, trust_env=False
            ) as client:
                yield client
        finally:
            running.should_exit = True
            thread.join()


def indexed(folder, *records):
    """The folder of an index of these records. Their files' paths are relative to `folder`."""
    table = folder / "fonts.json"
    table.write_text(json.dumps({"format": 1, "fonts": records}))
    build_index([table], folder / "index")
    return folder / "index"
