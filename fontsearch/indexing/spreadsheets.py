"""Read CSV font tables: a row for each font, or a row for each font and tag."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import msgspec

from fontsearch.errors import FontsearchError
from fontsearch.indexing.rows import LIST_FIELDS, field_names, parse_number
from fontsearch.tags import tidy
from fontsearch.textfiles import Warn

Rows = Iterator[tuple[str, object]]

_JSON_COLUMNS = (
    *("tags", "form_tags", "origins", "scripts", "files", "local_names", "former_names"),
    *("axes", "stands_in_for", "characters", "character_sets"),
)
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_GOOGLE_TAG = re.compile(r"\s*/[^/]+/[^/]+")
_FONT_WEIGHT = re.compile(r"^[2-9]00\b|thin|light|regular|normal|bold|black|heavy", re.I)
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def guard_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, so it gains an apostrophe."""
    return f"'{text}" if _FORMULA.match(text) else text


def _unguard_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


class _Header(NamedTuple):
    separator: str
    columns: list[str]
    first_row: int


def spreadsheet_rows(text: str, path: Path, warn: Warn) -> Rows:
    lines = text.split("\n", _HEADER_WITHIN)
    separator, columns, first_row = _find_header(lines[:_HEADER_WITHIN], path)
    # Tags that were typed without quotation marks run on into cells that have no heading.
    last = max(place for place, column in enumerate(columns) if column)
    runs_on = columns[last] == "tags"
    rows = []
    for number, cells in _cells("\n".join(lines[first_row:]), separator, first_row + 1, path):
        if runs_on and any(cells[last + 1 :]):
            cells[last:] = [separator.replace("\t", ";").join(cells[last:])]
        row: dict[str, str] = {}
        for column, cell in zip(columns, cells, strict=False):
            if cell:
                earlier = f"{row[column]};" if column in LIST_FIELDS and column in row else ""
                row[column] = earlier + _unguard_cell(cell)
        if any(cells[len(columns) :]):
            warn(f"{path}: row {number}: has more cells than the header; skipped")
        elif row and not _is_header(row):
            rows.append((f"row {number}", row))
    weighted = "weight" in columns and "tags" in columns
    if weighted and sum(_weighs_the_font(row) for _, row in rows) * 2 < len(rows):
        return _weighted_rows(rows, path, warn)
    return ((place, _with_json_cells(row)) for place, row in rows)


def _weighs_the_font(row: dict[str, str]) -> bool:
    """A weight such as 700 or Bold, or any beside a list of tags, is not the strength of a tag."""
    return bool(
        re.search("[,;|、]", row.get("tags", "")) or _FONT_WEIGHT.search(row.get("weight", ""))
    )


def _cells(body: str, separator: str, number: int, path: Path) -> Iterator[tuple[int, list[str]]]:
    # An export's cell holds every style of a family.
    csv.field_size_limit(max(len(body), csv.field_size_limit()))
    # Strictly, so that a quotation mark left open cannot swallow the rows below it.
    tidied = re.sub(f'" +(?=[{separator}\n]|$)', '"', body)
    try:
        for cells in csv.reader(
            StringIO(tidied), delimiter=separator, skipinitialspace=True, strict=True
        ):
            yield number, [cell.strip() for cell in cells]
            number += 1
    except csv.Error as error:
        raise FontsearchError(
            f"{path}: row {number}: is not valid CSV ({error}); "
            "look for a quotation mark that is never closed"
        ) from error


def _is_header(row: dict[str, str]) -> bool:
    """Tables that were joined end to end repeat it."""
    second = row.get("tags") or row.get("files", "")
    return field_names((row.get("name", ""),)) == ("name",) and any(
        name in LIST_FIELDS for name in field_names(tuple(second.split(";")))
    )


def _find_header(lines: list[str], path: Path) -> _Header:
    for number, line in enumerate(lines):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []
            )
            columns = list(field_names(tuple(cells)))
            if "name" in columns and ("tags" in columns or "files" in columns):
                return _Header(separator, columns, number + 1)
            # Google's own files have no header: family, perhaps axes, /Group/Tag, weight.
            for place, cell in enumerate(cells[:-1]):
                if place and _GOOGLE_TAG.fullmatch(cell):
                    unused = [""] * (len(cells) - place - 2)
                    columns = ["name", *[""] * (place - 1), "tags", "weight", *unused]
                    return _Header(separator, columns, number)
    raise FontsearchError(
        f"{path}: has no header with the columns name and tags in its first {_HEADER_WITHIN} "
        "rows; add one"
    )


def _with_json_cells(row: dict[str, str]) -> dict[str, object]:
    decoded: dict[str, object] = dict(row)
    for column in _JSON_COLUMNS:
        if row.get(column, "").startswith(("[", "{")):
            with suppress(msgspec.DecodeError, RecursionError):
                decoded[column] = msgspec.json.decode(row[column])
    return decoded


def _weighted_rows(rows: list[tuple[str, dict[str, str]]], path: Path, warn: Warn) -> Rows:
    weighted = []
    for place, row in rows:
        try:
            if "name" not in row or "tags" not in row:
                raise ValueError("has no name" if "tags" in row else "has no tag")
            weighted.append((place, row, parse_number(row["weight"]) if "weight" in row else None))
        except ValueError as error:
            warn(f"{path}: {place}: {error}; skipped")
    # Weights run to 1, or to 100 as Google's do. One stray number does not decide which.
    stated = [(row, weight) for _, row, weight in weighted if weight]
    large = sum(w > 1 or "%" in row["weight"] or row["tags"][0] == "/" for row, w in stated)
    scale = 100 if large * 2 > len(stated) else 1
    tags: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    firsts: dict[tuple[str, str], tuple[str, dict[str, str]]] = {}
    for place, row, weight in weighted:
        if weight is not None and not 0 <= weight <= scale:
            warn(f"{path}: {place}: has the weight {weight:g}, not one from 0 to {scale}; skipped")
            continue
        font = tidy(row["name"]), row.get("id", "")
        firsts.setdefault(font, (place, row))
        share = 1.0 if weight is None else round(weight / scale, 9)
        tags[font][row["tags"]] = max(share, tags[font].get(row["tags"], 0))
    for font, (place, row) in firsts.items():
        yield place, _with_json_cells(row) | {"tags": tags[font]}
