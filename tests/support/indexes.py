"""Small indexes, over word vectors that can be checked by hand."""

import json

import numpy as np

from fontsearch import Index, Vectors
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.records import Font
from fontsearch.storage import bundled
from fontsearch.words.wordtable import WordTable

RECORDS = [
    {"name": "Sunny", "tags": ["happy", "playful", "cute", "serif"], "license": "OFL-1.1"},
    {"name": "Storm", "tags": ["angry", "rough", "aggressive", "bold"], "commercial": False},
    {"name": "Drizzle", "tags": {"sad": 0.9, "lonely": 0.5, "thin": 1}},
    {"name": "Office", "tags": ["calm", "plain", "clean", "sans-serif"]},
    {"name": "Harbour", "tags": ["fish", "ocean", "food", "cheerful"]},
]


def toy_index(folder, vectors, tags_by_name):
    table = WordTable.build(list(vectors), np.array(list(vectors.values()), np.float32))
    fonts = [
        Font(name=name, id=name, tags=tags if isinstance(tags, dict) else dict.fromkeys(tags, 1.0))
        for name, tags in tags_by_name.items()
    ]
    write_index(fonts, folder, Settings(Vectors(table)), "toy")
    return Index.open(folder)


def write_records(path, records=RECORDS):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def real_font(name):
    return bundled(f"fonts/{name}.woff2").read_bytes()


def names(hits):
    return [hit.font.name for hit in hits]


def listed(outcome):
    assert outcome.code == 0, outcome.err
    return [result["name"] for result in json.loads(outcome.out)["results"]]


def contents(folder):
    """Every file under `folder`, by its path from there."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
