import json
import re
import shutil
import sqlite3
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from fontsearch.errors import UsageError
from fontsearch.speech import LanguageModelPhrases, PhraseServerError, language_model

TEXTS = ["I like cake", "Look at the\nmoon", "♪", "I like cake", "Mind the dog"]
PHRASES = ["cake", "moon", None, "cake", "dog"]


class Handler(BaseHTTPRequestHandler):
    """Answers with each line's last word, unless the script holds a status, choice or reply."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body))
        prompt = body["messages"][0]["content"]
        numbered = re.findall(r"(?m)^input (\d+): .*?(\w+)$", prompt)
        reply = "\n".join(f"output {n}: {word}" for n, word in numbered) or prompt.split()[-1]
        step = (self.server.script.pop(0) if self.server.script else None) or reply
        completion = json.dumps({"choices": [{"message": {"content": str(step)}}]}).encode()
        if isinstance(step, dict):
            completion = json.dumps({"choices": [step]}).encode()
        status, content = step if isinstance(step, tuple) else (200, completion)
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv(language_model.KEY_VARIABLE, raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.script, server.waits = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setattr("fontsearch.network.time.sleep", server.waits.append)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_one_request_for_the_batch_and_none_the_second_time(server):
    for _ in range(2):
        assert LanguageModelPhrases(server.url, "m")(TEXTS) == PHRASES
    ((path, key, body),) = server.seen
    assert (path, key, body["model"]) == ("/v1/chat/completions", None, "m")
    assert "output: fish dish" in body["messages"][0]["content"]
    LanguageModelPhrases(server.url, "another")(TEXTS)
    assert len(server.seen) == 2


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_urls_as_people_give_them(server, ending):
    LanguageModelPhrases(server.url.removesuffix("/v1") + ending, "m")(TEXTS)
    assert server.seen[0][0] == "/v1/chat/completions"


@pytest.mark.parametrize("url", ["", "no scheme", "http://"])
def test_what_is_not_a_url_is_refused(url):
    with pytest.raises(UsageError, match="not a web address"):
        LanguageModelPhrases(url, "m")


def test_only_our_own_key_is_sent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for another service")
    LanguageModelPhrases(server.url, "m")(["one"])
    monkeypatch.setenv(language_model.KEY_VARIABLE, "made-up")
    LanguageModelPhrases(server.url, "m")(["two"])
    assert [key for _, key, _ in server.seen] == [None, "Bearer made-up"]


def test_retries_wait_as_asked(server):
    server.script = [(503, b""), (429, b""), (200, b"<html>")]
    assert LanguageModelPhrases(server.url, "m")(TEXTS) == PHRASES
    assert server.waits == [0.5, 7, 2]


def test_a_model_that_refuses_a_temperature_is_asked_without(server):
    server.script = [(400, b"Unsupported value: temperature")]
    assert LanguageModelPhrases(server.url, "m")(TEXTS) == PHRASES
    assert "temperature" not in server.seen[-1][2]


def test_lines_that_a_chatty_reply_skips_are_asked_alone(server):
    server.script = ['<think>2: no</think>Sure!\n**Output 1:** "cake"\n3. dog.', "Output: moon"]
    assert LanguageModelPhrases(server.url, "m")(TEXTS) == PHRASES
    assert server.seen[1][2]["messages"][0]["content"].endswith("input: Look at the moon")


def test_a_failure_keeps_the_work_so_far_and_hides_the_password(server):
    stage = LanguageModelPhrases(server.url.replace("//", "//me:secret@"), "m", batch=2)
    server.script = [None, (404, b"")]
    with pytest.raises(PhraseServerError, match=r"HTTP 404.*after 4 of 5") as failure:
        stage(TEXTS)
    assert failure.value.phrases == dict(enumerate(PHRASES[:4]))
    assert "secret" not in str(failure.value)
    assert stage(TEXTS) == PHRASES
    assert len(server.seen) == 3


def test_a_server_that_never_answers_is_given_up_on(server):
    server.shutdown()
    with pytest.raises(PhraseServerError, match="read timeout"):
        LanguageModelPhrases(server.url, "m", timeout=0.05)(TEXTS)


def test_a_local_server_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    LanguageModelPhrases(server.url, "m")(TEXTS)
    assert server.seen[0][0] == "/v1/chat/completions"  # A proxy is sent the whole URL.


def test_a_cache_of_format_1_is_still_read(tmp_path, monkeypatch):
    cache = Path(shutil.copy(Path(__file__).parents[1] / "samples/phrases-v1.sqlite", tmp_path))
    monkeypatch.delattr(LanguageModelPhrases, "_ask")
    assert LanguageModelPhrases("http://localhost/v1", "m", cache=cache)(["I like cake"]) == [
        "cake"
    ]


def said(content, **more):
    return {"message": {"content": content}, **more}


@pytest.mark.parametrize(
    "choice",
    [
        said([{"type": "text", "text": "old "}, {"type": "text", "text": "dog"}]),
        said([{"type": "thinking", "text": "mind"}, {"type": "text", "text": "old dog"}]),
        said(["old dog"]),
        said("old dog\nBecause the", finish_reason="length"),
    ],
)
def test_content_in_parts(server, choice):
    server.script = [choice]
    assert LanguageModelPhrases(server.url, "m")(["Mind the old dog"]) == ["old dog"]


@pytest.mark.parametrize(
    "choice",
    [
        said(None),
        said([]),
        {"message": {"reasoning_content": "dog"}},
        said("<think>\ndog"),
        said("the old", finish_reason="length"),
        said("Sure, I can help with that!"),
        said("puppy"),
    ],
)
def test_a_bad_reply_is_no_phrase_and_is_not_kept(server, choice):
    server.script = [choice]
    stage = LanguageModelPhrases(server.url, "m")
    assert [stage(["Mind the old dog"]) for _ in range(3)] == [[None], ["dog"], ["dog"]]
    assert len(server.seen) == 2


def test_answers_under_the_wrong_numbers_are_asked_again(server):
    server.script = ["1. moon\n2. dog\n3. dog"]
    assert LanguageModelPhrases(server.url, "m")(TEXTS) == PHRASES


def test_a_model_that_never_finds_a_phrase_is_given_up_on(server):
    server.script = ["I cannot help."] * 50
    with pytest.raises(PhraseServerError, match=r'"I cannot help\.", hold no phrase'):
        LanguageModelPhrases(server.url, "m")([f"Line {n}" for n in range(40)])
    assert len(server.seen) == 4


def test_lines_with_no_phrase_do_not_stop_a_model_that_works(server):
    server.script = ["5. dog", *["None"] * 4]
    texts = ["Oh", "Hm", "Yes", "No", "Mind the dog"]
    assert LanguageModelPhrases(server.url, "m")(texts) == [None] * 4 + ["dog"]


@pytest.mark.parametrize(
    "junk",
    [None, "<think>", "I think:", "Here is the key phrase:", "[{'type': 'text', 'text': 'dog'}]"],
)
def test_junk_that_an_earlier_release_cached_is_asked_again(server, tmp_path, junk):
    stage = LanguageModelPhrases(server.url, "m", cache=tmp_path / "cache")
    stage(["I think it is a dog"])
    with closing(sqlite3.connect(tmp_path / "cache")) as cache, cache:
        cache.execute("UPDATE phrases SET phrase = ?", [junk])
    assert [stage(["I think it is a dog"]) for _ in range(2)] == [["dog"], ["dog"]]
    assert len(server.seen) == 2


@pytest.mark.parametrize("status", [200, 404, 500])
@pytest.mark.parametrize(
    "body",
    [
        b'{"error": {"message": "no model m", "type": "invalid_request_error"}}',
        b'{"error": "no model m"}',
        b'[{"error": {"message": "no model m"}}]',
        b'{"object": "error", "message": "no model m"}',
        b'{"detail": [{"msg": "no model m"}]}',
        b"<html><h1>no\x1b model\r\nm</h1></html>",
    ],
)
def test_the_servers_own_error_is_shown(server, status, body):
    server.script = [(status, body)] * 4
    with pytest.raises(PhraseServerError, match=r": no model m\) after"):
        LanguageModelPhrases(server.url, "m")(TEXTS)


@pytest.mark.parametrize("padding", [0, 265, 100_000])
@pytest.mark.parametrize("field", ["error", "unheard-of"])
@pytest.mark.parametrize("where", ["key", "password", "query"])
def test_an_error_that_repeats_a_secret_is_shown_without_it(server, where, field, padding):
    secret = "made-up+secret"
    url = {
        "password": server.url.replace("//", "//me:made-up%2Bsecret@"),
        "query": f"{server.url}?key=made-up%2Bsecret",
    }.get(where, server.url)
    server.script = [(401, json.dumps({field: "x" * padding + f"bad key {secret}"}).encode())]
    with pytest.raises(PhraseServerError, match="HTTP 401") as failure:
        LanguageModelPhrases(url, "m", api_key=secret if where == "key" else None)(TEXTS)
    assert "made" not in str(failure.value) and len(str(failure.value)) < 600


def test_a_stand_in_key_does_not_garble_the_error(server):
    server.script = [(401, b"x does not exist")]
    with pytest.raises(PhraseServerError, match=r": \*\*\* does not exist"):
        LanguageModelPhrases(server.url, "m", api_key="x")(TEXTS)
