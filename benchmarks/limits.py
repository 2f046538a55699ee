"""Give each kind of input past its limit, under a cap on memory, and time the refusal.

python -m benchmarks.limits [--processor]

It prints the table of docs/figures.md, and fails unless every refusal names its limit. It needs
Linux, and reaches only its own servers.
"""

import http.client
import json
import os
import re
import resource
import struct
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

import typer

from benchmarks.timing import FONTSEARCH, Cost, attempt, heading, inside, row, server
from tests.support.fonts import make_font
from tests.support.site import Reply, Site

CAP, HUGE = 2**30, 4 * 2**30
CUE = "1\n00:00:01,000 --> 00:00:02,000\n"

TTML = '<tt xmlns="http://www.w3.org/ns/ttml"><body><div><p begin="1s" end="2s">'


class Refusal(NamedTuple):
    name: str
    limit: str
    """Its number must be in the message."""
    given: str
    cost: Cost
    refused: bool
    message: str


class Files:
    def __init__(self, folder: Path) -> None:
        self._paths = (folder / str(number) for number in count())

    def holding(self, suffix: str, content: str | bytes) -> Path:
        path = next(self._paths).with_suffix(suffix)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def huge(self, suffix: str, start: str | bytes) -> Path:
        """It starts as such a file does, and the rest is a hole that takes no room on disk."""
        os.truncate(path := self.holding(suffix, start), HUGE)
        return path

    def zip(self, members: int, megabytes: int) -> Path:
        path, font = self.holding(".zip", b""), make_font().ljust(megabytes << 20, b"\0")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for number in range(members):
                archive.writestr(f"{number}.ttf", font)
        return path


def commands(folder: Path, site: Site, processor: bool) -> Iterator[Refusal]:
    files, out = Files(folder), ["--out", folder / "out.ass"]

    def tried(name: str, limit: str, given: str, *arguments: object) -> Refusal:
        capped = ["prlimit", f"--data={CAP}", *FONTSEARCH, *arguments]
        cost, code, message = attempt(capped, folder / "home", processor)
        return Refusal(name, limit, given, cost, code in (1, 2), message)

    def huge(name: str, limit: str, *arguments: object) -> Refusal:
        return tried(name, limit, "4 GB", *arguments)

    def table(**record: object) -> Path:
        return files.holding(".jsonl", json.dumps({"name": "A", "tags": ["calm"]} | record))

    long, sad, font = "word " * 20_000, ["query", "--emotion", "sad"], make_font()
    moods = ",".join(f"{a}{b}" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst")
    yield tried("A brief", "2,000 characters", "100,000", "query", "--phrase", long)
    yield tried("`--text`", "2,000 characters", "100,000", *sad, "--text", long)
    yield tried("Emotions", "64", "400", "query", "--emotion", moods)
    yield tried(
        "Fonts in a preview", "100", "1,000", *sad, "--top", 1000, "--preview", folder / "a.png"
    )

    yield huge("A table of tags", "512 MB", "index", files.huge(".csv", "name,tags\n"))
    yield tried("A font's tags", "1,000", "100,000", "index", table(tags=[*map(str, range(10**5))]))
    yield tried("A name or a tag", "300 characters", "100,000", "index", table(name=long))
    namesakes = files.holding(".csv", "name,tags\n" + "A,calm\n" * 100_000)
    yield tried("Rows with one name", "1,000", "100,000", "index", namesakes)
    yield huge("`--rules`", "1 MB", "index", table(), "--rules", files.huge(".toml", "form = []\n"))
    yield huge("A font file or a zip", "128 MB", "index", files.huge(".ttf", font))
    yield huge("The same, for `similar`", "128 MB", "similar", files.huge(".ttf", font))
    yield tried("A zip's fonts, unpacked", "256 MB", "1 GB", "index", files.zip(10, 100))
    yield tried("A zip's members", "2,000", "20,000", "index", files.zip(20_000, 0))
    faces = b"ttcf" + struct.pack(">II", 0x10000, 100_000) + bytes(400_000)
    yield tried("A collection's faces", "256", "100,000", "index", files.holding(".ttc", faces))

    site.intercept = lambda path: (
        None
        if path == "/robots.txt"
        else Reply(body=bytes(1 << 20), headers={"Content-Length": HUGE})
    )
    crawl = "crawl", "--start-url", site.start_url, "--delay", 0
    yield huge("A crawled page", "8 MB", *crawl)
    yield huge("`--selectors`", "1 MB", *crawl, "--selectors", files.huge(".toml", "[font]\n"))
    remote = table(tags=["calm", "warm", "soft"], files=[f"{site.origin}/a.zip"])
    attempt([*FONTSEARCH, "index", remote], folder / "home")
    yield huge("A download", "128 MB", "download", "A")

    talk = files.holding(".srt", f"{CUE}Hello.\n")
    yield huge("A file for `wrap`", "32 MB", "wrap", files.huge(".txt", "Hello"))
    yield huge("A subtitle or cue file", "64 MB", "caption", files.huge(".srt", CUE), *out)
    for name, limit, given, suffix, text in [
        ("A cue", "2,000 characters", "50,000", ".srt", CUE + long[:50_000]),
        ("A cue with its tags", "100,000 characters", "10 million", ".srt", CUE + long * 100),
        ("A file's cues", "100,000", "a million", ".srt", f"{CUE}Hello.\n\n" * 10**6),
        ("A file's XML tags", "1,000,000", "10 million", ".ttml", TTML + "<br/>" * 10**7),
        (
            "A file's JSON objects",
            "4,000,000",
            "20 million",
            ".json",
            '{"cues":[' + "{}," * 20_000_000,
        ),
    ]:
        yield tried(name, limit, given, "caption", files.holding(suffix, text), *out)
    palette = files.holding(".json", json.dumps({"palette": {"sad": [*map(str, range(10**5))]}}))
    yield tried("A palette's fonts", "200", "100,000", "caption", talk, *out, "--style", palette)
    yield huge("A house style", "1 MB", "caption", talk, *out, "--style", files.huge(".json", "{"))
    names = files.huge(".txt", "Ann\n")
    yield huge("`--vocabulary`", "1 MB", "caption", talk, *out, "--vocabulary", names)
    yield tried(
        "A frame's side",
        "8,192 pixels",
        "100,000",
        "caption",
        talk,
        *out,
        "--frame",
        "100000x100000",
    )


def requests(folder: Path, processor: bool) -> Iterator[Refusal]:
    with server(FONTSEARCH_HOME=folder / "served") as (address, pid):
        resource.prlimit(pid, resource.RLIMIT_DATA, (CAP, CAP))
        answers: list[tuple[int, str]] = []

        def ask(path: str, body: bytes | None = None, length: int = 0) -> None:
            connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
            stated = {"Content-Length": str(length)} if length else {}
            connection.request("GET" if body is None else "POST", f"/api/{path}", body, stated)
            response = connection.getresponse()
            answers.append((response.status, response.read().decode()))
            connection.close()

        def tried(name: str, limit: str, given: str, *request: object) -> Refusal:
            cost = inside(pid, partial(ask, *request), processor)  # type: ignore[arg-type]
            status, message = answers[-1]
            return Refusal(f"HTTP: {name}", limit, given, cost, status // 100 == 4, message)

        ask("search?phrase=calm")
        yield tried("`top`", "200", "a million", "search?phrase=calm&top=1000000")
        yield tried("a brief", "2,000 characters", "50,000", f"search?phrase={'word+' * 10_000}")
        yield tried("a name", "300 characters", "50,000", f"font?font={'a' * 50_000}")
        yield tried("a shortlist", "100 fonts", "1,000", f"shortlist?{'font=Lora&' * 1000}")
        yield tried("the query string", "60,000 bytes", "62,000", f"search?phrase={'a' * 62_000}")
        yield tried("a subtitle file or job", "8 MB", "4 GB", "captions/read", b"1", HUGE)
        cues = f"{CUE}Hello.\n\n".encode() * 100_000
        yield tried("cues", "5,000", "100,000", "captions/read?name=a.srt", cues)
        yield tried("a recording", "1,024 MB", "4 GB", "captions/listen", b"1", HUGE)


def main(
    processor: Annotated[
        bool, typer.Option(help="Give processor time, for a busy machine.")
    ] = False,
) -> None:
    faults = []
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    heading("Input", "Limit", "Given", "Refused in", "Peak memory")
    with tempfile.TemporaryDirectory() as scratch, Site() as site:
        for group in (commands(Path(scratch), site, processor), requests(Path(scratch), processor)):
            for name, limit, given, cost, refused, message in group:
                row(name, limit, given, *cost.cells)
                number = limit.split()[0].replace(",", "")
                named = re.search(rf"\b{number}\b", message.replace(",", "").replace(scratch, ""))
                if not (refused and named) or "Traceback" in message:
                    faults.append(f"{name}: not refused by its limit: {message[-400:]}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    typer.run(main)
