"""The server fetches fonts to look at into a cache, and sends only what a text needs."""

import os
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import httpx
import pytest
from fontTools.ttLib import TTFont

from fontsearch.web import limits
from tests.support.fonthost import FAMILIES, real_font
from tests.support.fonts import ASCII


def fetch(client, name, **options):
    return client.post("/api/fetch", params={"font": name}, **options)


def face(client, name, **asked):
    return client.get("/api/font", params={"font": name, **asked}).json()["faces"][0]


def test_a_fetched_font_is_drawn_and_stays_out_of_the_library(hosted, host, home):
    assert (face(hosted, "Lora")["host"], face(hosted, "Lora")["source"]) == ("127.0.0.1", None)
    assert host.asked == []
    assert [fetch(hosted, "Lora").status_code for _ in range(2)] == [204, 204]
    assert host.asked == ["Lora"]
    fetched = face(hosted, "Lora", sample="あar")
    assert (fetched["host"], fetched["save"], fetched["lacks"]) == (None, None, "あ")
    assert TTFont(BytesIO(hosted.get(fetched["source"]).content))["name"].getDebugName(1) == "Lora"
    assert not (home / "fonts").exists()


@pytest.mark.parametrize(
    ("manner", "words"),
    [
        ("refuse", "answered 403"),
        ("html", "is not a TTF"),
        ("trickle", "too slowly"),
        ("elsewhere", "another host, localhost"),
    ],
)
def test_a_bad_answer_is_explained_and_not_kept(hosted, host, cache, monkeypatch, manner, words):
    if manner == "trickle":
        monkeypatch.setattr(limits, "FETCH_SECONDS", 0.2)
    host.manner["Lora"] = manner
    answer = fetch(hosted, "Lora")
    assert (answer.status_code, words in answer.json()["error"]) == (502, True), answer.text
    assert (host.asked, list(cache.glob("*"))) == (["Lora"], [])


def test_only_the_indexs_addresses_are_fetched(hosted, host):
    assert fetch(hosted, host.address("Lora")).status_code == 404
    assert fetch(hosted, "Only Tags").status_code == 404
    assert hosted.get("/api/fetch?font=Lora").status_code == 405
    assert host.asked == []


def test_hanging_up_ends_the_transfer(hosted, host):
    host.manner["Lora"] = "trickle"
    with pytest.raises(httpx.ReadTimeout):
        fetch(hosted, "Lora", timeout=httpx.Timeout(60, read=2))
    assert host.hung_up.acquire(timeout=30)


def test_a_few_are_fetched_at_a_time(hosted, host):
    host.manner = dict.fromkeys(FAMILIES, "trickle")
    with ThreadPoolExecutor(len(FAMILIES)) as pool:
        answers = [pool.submit(fetch, hosted, name) for name in FAMILIES]
        began = [host.trickling.acquire(timeout=30) for _ in range(limits.FETCHES_AT_ONCE)]
        another = host.trickling.acquire(timeout=0.3)
        host.manner.clear()
    assert (all(began), another) == (True, False)
    assert {answer.result().status_code for answer in answers} == {204}


def test_the_font_shown_longest_ago_makes_room(hosted, cache, monkeypatch):
    three = ["Lora", "Anton", "Bangers"]
    monkeypatch.setattr(limits, "CACHE_SIZE", sum(len(real_font(name)) for name in three))
    fetch(hosted, "Lora")
    fetch(hosted, "Anton")
    for path in cache.iterdir():
        os.utime(path, (1, 1))
    (cache / "notes.txt").write_text("")
    face(hosted, "Lora")
    fetch(hosted, "Bangers")
    assert [bool(face(hosted, name)["source"]) for name in three] == [True, False, True]
    assert sum(path.stat().st_size for path in cache.iterdir()) <= limits.CACHE_SIZE
    assert (cache / "notes.txt").exists()


def test_a_damaged_cache_is_fetched_again(hosted, cache):
    fetch(hosted, "Lora")
    for path in cache.iterdir():
        path.write_bytes(b"")
        assert face(hosted, "Lora")["host"]
        fetch(hosted, "Lora")
        assert hosted.get(face(hosted, "Lora")["source"]).status_code == 200


def test_a_large_font_is_sent_only_in_part(regions):
    large = face(regions, "Big JP", sample="Hi 七万")
    part = regions.get(large["source"]).content
    assert set(map(chr, TTFont(BytesIO(part)).getBestCmap())) == set(f"{ASCII} 七万")
    whole = regions.get(large["save"]).content
    assert len(part) * 10 < len(whole)
    assert TTFont(BytesIO(whole))["name"].getDebugName(1) == "Big JP"


def test_regional_variants_share_a_result(regions):
    found = regions.get("/api/search?emotion=happy&top=2&fold=true&reader=japanese").json()
    shown = {each["name"]: sorted(each.get("variants", [])) for each in found["results"]}
    assert shown == {"Big JP": ["Big HK", "Big KR"], "Anton": []}
    named = regions.get("/api/search?phrase=big+kr&fold=true&reader=japanese").json()
    assert named["results"][0]["name"] == "Big KR"
