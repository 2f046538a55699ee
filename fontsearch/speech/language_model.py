"""Key phrases by the paper's few-shot method, from any OpenAI-compatible server."""

import base64
import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import httpx

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.network import TransientError, retry
from fontsearch.progress import Progress, no_progress
from fontsearch.speech.replies import answers, as_written, error_text, reply_text
from fontsearch.speech.stages import PhraseServerError
from fontsearch.storage import home

KEY_VARIABLE = "FONTSEARCH_LLM_KEY"

# The task is put in our own words; the three examples are those of the paper's Table 1.
_TASK = "Pick the one key word or key phrase that matters most in a line from a conversation."
_EXAMPLES = {
    "Since fish was cheap today, I decided to make a fish dish.": "fish dish",
    "Do you think I don't know such a simple thing ...? You should stop making fun of me.": (
        "stop making fun of me"
    ),
    "Thank you for coming this far.": "thank you",
}
_TRIES = 4
_LONGEST_WAIT_SECONDS = 60
# A model that has found no phrase after this many lines, each asked alone, will find none.
_MOST_MISSES = 3
_LONGEST_QUOTE = 300


class _ServerError(Exception):
    pass


class LanguageModelPhrases:
    """A key-phrase stage. `url` is the server's base, such as http://localhost:11434/v1.

    Only the texts are sent, with `api_key` or else $FONTSEARCH_LLM_KEY if there is one.
    `batch=1` asks about one line at a time, as the paper does.
    """

    def __init__(
        self,
        url: str,
        model: str,
        *,
        api_key: str | None = None,
        batch: int = 20,
        timeout: float = 120,
        cache: Path | None = None,
    ) -> None:
        self._url = _endpoint(url)
        # Without any password or token that it holds.
        self._address = str(self._url.copy_with(userinfo=b"", query=None))
        if not model.strip() or batch < 1:
            raise UsageError("a language model needs a name, and a batch of 1 or more; give both")
        key = (api_key or os.environ.get(KEY_VARIABLE, "")).strip()
        if not (key.isascii() and key.isprintable()):
            raise UsageError(
                f"the language model's key has a stray character; check {KEY_VARIABLE}"
            )
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._secrets = _secrets(key, self._url)
        self._model, self._batch, self._timeout = model, batch, timeout
        self._cache = cache or home() / "cache" / "phrases-v1.sqlite"
        self._settings = {"temperature": 0}

    def __call__(self, texts: Sequence[str], progress: Progress = no_progress) -> list[str | None]:
        lines = [" ".join(text.split()) for text in texts]
        try:
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._cache, timeout=30)) as cache:
                return self._phrases(lines, cache, progress)
        except (sqlite3.Error, OSError) as error:
            raise FontsearchError(
                f"{self._cache}: the cache of key phrases cannot be used ({error}); "
                "check the free space, or delete the file"
            ) from error

    def _phrases(
        self, lines: list[str], cache: sqlite3.Connection, progress: Progress
    ) -> list[str | None]:
        cache.execute("CREATE TABLE IF NOT EXISTS phrases (key BLOB PRIMARY KEY, phrase TEXT)")
        known: dict[str, str | None] = {}
        for line in lines:
            if not any(map(str.isalnum, line)):
                known[line] = None
            for (kept,) in cache.execute(
                "SELECT phrase FROM phrases WHERE key = ?", [self._key(line)]
            ):
                # Release 0.1.0 kept whatever a model said.
                phrase = as_written(str(kept), line)
                if kept and phrase and phrase.casefold() == kept.casefold():
                    known[line] = phrase
        try:
            wanted = [line for line in dict.fromkeys(lines) if line not in known]
            for found in self._replies(wanted, proven=any(known.values())):
                with cache:
                    rows = [(self._key(line), phrase) for line, phrase in found.items()]
                    cache.executemany("INSERT OR REPLACE INTO phrases VALUES (?, ?)", rows)
                known |= found
                progress(sum(line in known for line in lines), len(lines))
        except (_ServerError, TransientError) as error:
            so_far = {place: known[line] for place, line in enumerate(lines) if line in known}
            raise PhraseServerError(
                f"{self._address}: the language model failed ({error}) after {len(so_far)} "
                f"of {len(lines)} key phrases, which are kept; check the server and the "
                "model's name, then run again",
                so_far,
            ) from error
        progress(len(lines), len(lines))
        return [known.get(line) for line in lines]

    def _replies(self, lines: list[str], *, proven: bool) -> Iterator[dict[str, str]]:
        """The phrases in each reply. `proven` is whether this model has ever given one."""
        batches = [lines[at : at + self._batch] for at in range(0, len(lines), self._batch)]
        misses = 0
        # Text meant for a model on this machine never goes through a proxy.
        remote = self._url.host not in ("localhost", "127.0.0.1", "::1")
        with httpx.Client(headers=self._headers, timeout=self._timeout, trust_env=remote) as client:
            while batches:
                batch = batches.pop(0)
                ask = partial(self._ask, client, _prompt(batch))
                reply = retry(ask, _TRIES, _LONGEST_WAIT_SECONDS)
                yield (found := answers(reply, batch))
                # Small models lose count in a list, but can answer one line at a time.
                if len(batch) > 1:
                    batches[:0] = [[line] for line in batch if line not in found]
                proven, misses = proven or bool(found), misses + (len(batch) == 1)
                if not proven and misses == _MOST_MISSES:
                    said = self._quoted(reply)
                    raise _ServerError(
                        f'its replies, such as "{said}", hold no phrase from the line'
                    )

    def _quoted(self, text: str) -> str:
        """A server's words on one short line, with no secret and no terminal control codes."""
        for secret in self._secrets:
            # A local server's key is often a stand-in such as "x", which other words hold too.
            edges = (r"(?<!\w)", r"(?!\w)") if len(secret) < 8 else ("", "")
            text = re.sub(re.escape(secret).join(edges), "***", text)
        text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"

    def _key(self, line: str) -> bytes:
        return hashlib.sha256(ascii((self._address, self._model, line)).encode()).digest()

    def _ask(self, client: httpx.Client, prompt: str, attempt: int) -> str:
        question = {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        try:
            response = client.post(self._url, json=question | self._settings)
        except httpx.HTTPError as error:
            cause = re.sub(r"(?<=.)([A-Z])", r" \1", type(error).__name__).lower()
            stalled = isinstance(error, httpx.TimeoutException) and attempt > 1
            raise (_ServerError if stalled else TransientError)(cause) from None
        status = response.status_code
        if response.is_success and (reply := reply_text(response.text)) is not None:
            return reply
        if status == 400 and self._settings and "temperature" in response.text:
            # Reasoning models refuse any temperature but their own.
            self._settings = {}
            return self._ask(client, prompt, attempt)
        cause = f"HTTP {status} {response.reason_phrase}"
        if response.is_success:
            cause = "its reply is not a chat completion"
        cause = self._quoted(f"{cause}: {error_text(response.text)}").rstrip(":")
        if status not in (408, 409, 429) and 300 <= status < 500:
            raise _ServerError(cause)
        raise TransientError(cause, response.headers.get("Retry-After"))


def _endpoint(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise UsageError(
            "the language model's URL is not a web address; give one like http://localhost:11434/v1"
        )
    base = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return address.copy_with(path=f"{base}/chat/completions")


def _secrets(key: str, url: httpx.URL) -> list[str]:
    """What a server may repeat in an error, longest first."""
    login = f"{url.username}:{url.password}"
    found = {key, url.password or url.username, *url.params.values(), url.query.decode()}
    if url.userinfo:
        found |= {base64.b64encode(login.encode()).decode(), url.userinfo.decode()}
    for secret in list(found):
        escaped = json.dumps(secret)[1:-1]
        found |= {escaped, escaped.replace("/", r"\/"), error_text(secret)}
    return sorted(filter(str.strip, found), key=len, reverse=True)


def _prompt(lines: list[str]) -> str:
    examples = "".join(f"input: {line}\noutput: {phrase}\n" for line, phrase in _EXAMPLES.items())
    if len(lines) == 1:
        return f"{_TASK} Here are examples.\n{examples}input: {lines[0]}"
    numbered = "\n".join(f"input {number}: {line}" for number, line in enumerate(lines, 1))
    return (
        f"{_TASK} Here are examples.\n{examples}"
        f'Answer each numbered input below with one line, "output N: phrase".\n{numbered}'
    )
