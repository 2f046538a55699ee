"""Write fonts as the JSON font index, JSON Lines or CSV. `index` reads all three back."""

import csv
from collections.abc import Iterable
from pathlib import Path

import msgspec

from fontsearch import outputs
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.indexing.index_format import COLUMNS, export_record, relative_to
from fontsearch.indexing.spreadsheets import guard_cell
from fontsearch.indexing.tables import EXPORT_FORMAT
from fontsearch.records import Font
from fontsearch.storage import resolved, storable


def check_export(path: Path, overwrite: bool) -> None:
    if path.suffix.lower() not in (".json", ".jsonl", ".csv"):
        raise UsageError(f"{path}: is not a kind of export; end its name in .json, .jsonl or .csv")
    outputs.check_replaceable([path], overwrite)


def export_fonts(
    fonts: Iterable[Font], form: Iterable[str], path: Path, overwrite: bool = False
) -> None:
    check_export(path, overwrite)
    kind, form_tags, folder = path.suffix.lower(), set(form), resolved(path.parent)
    records = (export_record(_stated(font, folder), form_tags) for font in fonts)
    # Excel needs the byte-order mark to read a CSV file as UTF-8.
    encoding = "utf-8-sig" if kind == ".csv" else "utf-8"
    with (
        outputs.writing(path, overwrite) as draft,
        draft.open("w", encoding=encoding, newline="") as file,
    ):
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


def _stated(font: Font, folder: Path) -> Font:
    font = relative_to(folder, font)
    for file in font.files:
        if file.path and storable(file.path) != file.path:
            raise FontsearchError(
                f"{file.path}: lies in a folder whose name is not UTF-8, which an export cannot "
                "hold; rename that folder, or export into it"
            )
    return font


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _cell(value: object) -> str:
    if value is None:
        return ""
    return guard_cell(value) if isinstance(value, str) else _json(value)
