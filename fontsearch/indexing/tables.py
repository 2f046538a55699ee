"""Read font records from JSON, JSON Lines and CSV files."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import msgspec

from fontsearch.errors import FontsearchError
from fontsearch.indexing.joining import within_table
from fontsearch.indexing.rows import field_names, parse_font
from fontsearch.indexing.spreadsheets import Rows, spreadsheet_rows
from fontsearch.records import Font
from fontsearch.textfiles import MEGABYTE, Warn, read_text

EXPORT_FORMAT = 1
FILE_LIMIT = 512 * MEGABYTE
NAMESAKE_LIMIT = 1000


def read_table(path: Path, warn: Warn, encoding: str | None = None) -> list[Font]:
    """The fonts in a file, each once and with an id. `warn` hears of each row that is skipped."""
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise FontsearchError(
            f"{path}: is not a kind of file that can be indexed; "
            "give JSON, JSON Lines, CSV, a font, a zip or a folder"
        )
    text = read_text(path, FILE_LIMIT, encoding, warn)
    if reader is _line_rows and re.match(r"\s*\[\s*\{", text):
        reader = _json_rows
    fonts = []
    folder = path.absolute().parent
    for place, row in reader(text, path, warn):
        try:
            fonts.append(parse_font(row, folder))
        except (ValueError, msgspec.ValidationError) as error:
            warn(f"{path}: {place}: {error}; skipped")
    for name, rows in Counter(font.name for font in fonts).most_common(1):
        if rows > NAMESAKE_LIMIT:
            raise FontsearchError(
                f"{path}: has {rows:,} rows for {name!r}, and the limit is {NAMESAKE_LIMIT:,}; "
                "check that the name column holds the fonts' names"
            )
    return within_table(fonts)


def _json_rows(text: str, path: Path, warn: Warn) -> Rows:
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if "trailing characters" in str(error) and text.lstrip().startswith("{"):
            return _line_rows(text, path, warn)
        cause, place = str(error), ""
        if byte := re.search(r" \(byte (\d+)\)", cause):
            line = text.encode().count(b"\n", 0, int(byte[1])) + 1
            cause, place = cause.replace(byte[0], ""), f" line {line}:"
        raise FontsearchError(f"{path}:{place} is not valid JSON ({cause}); correct it") from error
    if isinstance(document, dict):
        fields = dict(zip(field_names(tuple(document)), document.values(), strict=True))
        if "fonts" in fields:
            if (stated := fields.get("format", EXPORT_FORMAT)) != EXPORT_FORMAT:
                raise FontsearchError(
                    f"{path}: has format {stated!r:.20}, and this fontsearch reads format "
                    f"{EXPORT_FORMAT}; upgrade fontsearch"
                )
            document = fields["fonts"]
        elif isinstance(fields.get("name"), str):
            document = [document]
        else:
            return ((repr(name), {"name": name, "tags": tags}) for name, tags in document.items())
    if not isinstance(document, list):
        raise FontsearchError(f"{path}: holds no list of fonts; see docs/formats.md")
    return ((f"record {number}", row) for number, row in enumerate(document, 1))


def _line_rows(text: str, path: Path, warn: Warn) -> Rows:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield f"line {number}", msgspec.json.decode(line.rstrip().removesuffix(","))
            except (msgspec.DecodeError, RecursionError) as error:
                warn(f"{path}: line {number}: is not valid JSON ({error}); skipped")


_READERS: dict[str, Callable[[str, Path, Warn], Rows]] = {
    ".json": _json_rows,
    ".jsonl": _line_rows,
    ".ndjson": _line_rows,
    ".csv": spreadsheet_rows,
    ".tsv": spreadsheet_rows,
    ".txt": spreadsheet_rows,
}
