"""Write fonts as the JSON font index, JSON Lines or CSV. `index` reads all three back."""

import csv
from collections.abc import Iterable
from pathlib import Path

import msgspec

from fontsearch.errors import UsageError
from fontsearch.indexing.layout import COLUMNS, export_record, relative_to
from fontsearch.indexing.spreadsheets import guard_cell
from fontsearch.indexing.tables import EXPORT_FORMAT
from fontsearch.records import Font
from fontsearch.storage import replacing


def export_fonts(fonts: Iterable[Font], form: Iterable[str], path: Path) -> None:
    kind, form_tags, folder = path.suffix.lower(), set(form), path.resolve().parent
    if kind not in (".json", ".jsonl", ".csv"):
        raise UsageError(f"{path}: is not a kind of export; end its name in .json, .jsonl or .csv")
    records = (export_record(relative_to(folder, font), form_tags) for font in fonts)
    # Excel needs the byte-order mark to read a CSV file as UTF-8.
    encoding = "utf-8-sig" if kind == ".csv" else "utf-8"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        if kind == ".csv":
            writer = csv.writer(file)
            writer.writerow(COLUMNS)
            writer.writerows(map(_cell, record.values()) for record in records)
        elif kind == ".jsonl":
            file.writelines(f"{_json(record)}\n" for record in records)
        else:
            file.write(f'{{"format": {EXPORT_FORMAT}, "fonts": [')
            file.writelines(f"{',' if n else ''}\n{_json(each)}" for n, each in enumerate(records))
            file.write("\n]}\n")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _cell(value: object) -> str:
    if value is None:
        return ""
    return guard_cell(value) if isinstance(value, str) else _json(value)
