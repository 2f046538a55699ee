"""Each HTTP endpoint of a warm server. The memory is the server's, while it answers."""

import json
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import count
from typing import Any

import httpx

from benchmarks.interfaces.inputs import BRIEF, Case, Inputs
from benchmarks.timing import Cost, inside, server, settled

Request = Callable[[], object]
PAGES = "/", "/captions", "/captions/options.js", "/live", "/overlay", "/docs", "/openapi.json"


class Client:
    def __init__(self, http: httpx.Client, pid: int, processor: bool) -> None:
        self.http, self.pid, self.processor = http, pid, processor

    def get(self, path: str, **query: Any) -> httpx.Response:
        return _answered(self.http.get(path, params=query))

    def post(self, path: str, **parts: Any) -> httpx.Response:
        return _answered(self.http.post(path, **parts))

    def cost(self, request: Request) -> Cost:
        return inside(self.pid, request, self.processor)

    def case(self, amount: int, unit: str, name: str, request: Request) -> Case:
        return Case(name, partial(settled, partial(self.cost, request)), amount, unit)


def _answered(response: httpx.Response) -> httpx.Response:
    # A task's failure comes after status 200.
    if not response.is_success or response.content.rstrip().rpartition(b"\n")[2][:8] == b'{"error"':
        raise RuntimeError(f"{response.url}: {response.text[-500:]}")
    return response


@contextmanager
def _serving(given: Inputs, **environment: object) -> Iterator[tuple[Client, Cost]]:
    """With the cost of starting, up to the first answer."""
    start = time.perf_counter()
    with (
        server(**environment) as (address, pid),
        httpx.Client(base_url=address, timeout=600, trust_env=False) as http,
    ):
        client = Client(http, pid, given.processor)
        megabytes = client.cost(partial(client.get, "/api/ping")).megabytes
        yield client, Cost(time.perf_counter() - start, megabytes)


def fonts(given: Inputs) -> Iterator[Case]:
    home, size = given.library("served", given.table, given.remote), given.size
    with _serving(given, FONTSEARCH_HOME=home, XDG_CACHE_HOME=home / "cache") as (client, start):
        records = partial(client.case, size.records, "records")
        results = partial(client.case, size.results, "results")
        once = partial(client.case, 0, "")

        def get(path: str, **query: object) -> Request:
            return partial(client.get, f"/api/{path}", **query)

        search = partial(get, "search", phrase=BRIEF, top=size.results)
        found = client.get("/api/search", phrase=BRIEF, top=size.results, on_disk=True).json()
        picks = [result["id"] for result in found["results"]]
        # Each text is new, so that no answer comes from a cache.
        texts = (f"Café {chr(0xC0 + n % 64)}{n}" for n in count())

        yield Case("`serve`, up to its first answer", lambda: start, size.records, "records")
        yield once("The pages, one after another", lambda: [*map(client.get, PAGES)])
        yield once("`/api/ping`", get("ping"))
        yield records("`/api/index`", get("index"))
        yield records("`/api/tags`", get("tags"))
        yield records("`/api/font`", get("font", font="Inter"))
        yield results("`/api/search`", search())
        yield results("`/api/search`, with faces", search(faces=True, fold=True, sample="Café"))
        yield results("`/api/similar`", get("similar", font="Lora", top=size.results, faces=True))
        shortlist = partial(client.case, len(picks), "fonts on disk")
        yield shortlist("`/api/shortlist`", get("shortlist", font=picks))
        yield shortlist(
            "`/api/shortlist.html`", lambda: get("shortlist.html", font=picks, sample=next(texts))()
        )
        yield once("`/api/licence`", get("licence", font="Inter"))
        yield once("`/api/file`, to install", get("file", font="Inter", desktop=True))
        yield once(
            "`/api/file`, a part", lambda: get("file", font="Inter", part=True, text=next(texts))()
        )
        remote = {"font": [f"r{n}" for n in range(size.results)]}
        zipped = partial(client.post, "/api/shortlist/files", params=remote)
        yield client.case(size.results, "families", "`/api/shortlist/files`", zipped)
        for path, font in [("fetch", "r0"), ("download", "r1")]:
            request = partial(client.post, f"/api/{path}", params={"font": font})
            yield Case(f"`/api/{path}`", partial(client.cost, request), size.records, "records")


def captions(given: Inputs) -> Iterator[Case]:
    with _serving(given) as (client, _):
        cues, once = partial(client.case, given.size.cues, "cues"), partial(client.case, 0, "")

        def post(path: str, body: Callable[[], bytes]) -> Callable[[], httpx.Response]:
            return lambda: client.post(f"/api/captions/{path}", content=body())

        def job(cues: list[Any]) -> bytes:
            return json.dumps({"cues": cues}, ensure_ascii=False, separators=(",", ":")).encode()

        def listen(query: str, cues: list[Any], recording: bytes) -> Request:
            files = {"job": ("job.json", job(cues)), "recording": ("a.mp4", recording)}
            return partial(client.post, f"/api/captions/listen{query}", files=files)

        def styled(cues: list[Any]) -> list[Any]:
            return list(post("style", partial(job, cues))().json()["cues"])

        read = post("read?name=a.srt", cache(given.srt().read_bytes))
        plain = read().json()["cues"]
        whole = job(json.loads(given.styled("json").read_bytes())["cues"])
        short = styled(plain[: given.size.seconds // 3])

        yield cues("`read`", read)
        yield cues("`style`", post("style", partial(job, plain)))
        yield cues("`style`, after an edit", post("style", lambda: whole))
        for suffix in ("ass", "vtt", "json"):
            yield cues(f"`save`, {suffix.upper()}", post(f"save?format={suffix}", lambda: whole))
        yield cues("`house-style`", post("house-style", lambda: whole))
        yield once("`split`", post("split", partial(job, short[:1])))
        yield once("`merge`", post("merge", partial(job, short[:2])))

        video, speech = given.video.read_bytes(), given.speech.read_bytes()
        seconds = partial(client.case, given.size.seconds, "s of 360p")
        yield seconds("`listen`, inspect", listen("?task=inspect", [], video))
        yield seconds("`listen`, render", listen("?task=render", short, video))
        yield once("`listen`, transcribe 8 s", listen("?task=transcribe", [], speech))
        yield once("`listen`, judge 8 s", listen("?task=judge", short[:2], speech))
        yield once("`/api/live/`, a talk of 8 s sent at once", partial(_talk, client, given))
        yield once("`/api/live/`, that talk's last lines and font", partial(_overlay, client))


def _talk(client: Client, given: Inputs) -> None:
    talk = client.post("/api/live/start?lang=en").json()
    with wave.open(str(given.speech)) as sound:
        while piece := sound.readframes(sound.getframerate() // 4):
            kind = {"Content-Type": "application/octet-stream"}
            client.post("/api/live/sound", params=talk, content=piece, headers=kind)
    client.post("/api/live/stop", params=talk)


def _overlay(client: Client) -> None:
    with client.http.stream("GET", "/api/live/events") as events:
        state = next(line for line in events.iter_lines() if line.startswith("data: "))
    for line in json.loads(state.removeprefix("data: "))["lines"][-1:]:
        client.get(line["face"]["source"])
