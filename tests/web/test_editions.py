import json
import threading
from concurrent.futures import ThreadPoolExecutor

from fontsearch import storage
from fontsearch.indexing.index_format import INDEX_FILE
from tests.support.serving import HAPPY, SAD, indexed, serving


def happiest(client):
    answer = client.get("/api/search?emotion=happy&top=1").raise_for_status()
    return answer.json()["results"][0]["name"]


def rebuilt(folder, name):
    return indexed(folder, {"name": name, "tags": HAPPY}, {"name": "Other", "tags": SAD})


def test_a_rebuilt_index_is_picked_up_with_no_failed_request(tmp_path):
    done = threading.Event()
    with serving(rebuilt(tmp_path, "Take 0")) as client, ThreadPoolExecutor() as pool:

        def keep_asking():
            seen = [happiest(client)]
            while not done.wait(0.005):
                seen.append(happiest(client))
            return seen

        askers = [pool.submit(keep_asking) for _ in range(3)]
        try:
            for take in range(1, 4):
                rebuilt(tmp_path, f"Take {take}")
                assert happiest(client) == f"Take {take}"
        finally:
            done.set()
        for asker in askers:
            assert asker.result() == sorted(asker.result())


def test_the_last_good_index_answers_while_the_file_is_damaged_or_gone(tmp_path, caplog):
    index = rebuilt(tmp_path, "First")
    with serving(index) as client:
        storage.write_bytes(index / INDEX_FILE, b"not an index")
        assert happiest(client) == "First"
        assert "is damaged" in caplog.text
        (index / INDEX_FILE).unlink()
        assert happiest(client) == "First"
        rebuilt(tmp_path, "Second")
        assert happiest(client) == "Second"


def test_the_library_follows_a_new_source_and_a_download(tmp_path, run, foundry):
    record = {"name": "Far Away", "tags": HAPPY, "files": [{"url": f"{foundry.origin}/far.ttf"}]}
    (table := tmp_path / "mine.jsonl").write_text(json.dumps(record))
    with serving() as client:
        assert client.get("/api/font?font=Far+Away").status_code == 404
        assert run("index", table).code == 0
        [file] = client.get("/api/font?font=Far+Away").json()["files"]
        assert file["url"].startswith(foundry.origin)
        [face] = client.post("/api/download?font=Far+Away").json()["faces"]
        on_disk = client.get("/api/search?emotion=happy&on_disk=true&top=200&faces=true").json()
        assert face in [result["face"] for result in on_disk["results"]]
