"""Cut a font down to some characters, quickly enough to follow typing."""

from functools import lru_cache
from pathlib import Path

import uharfbuzz as hb  # type: ignore[import-untyped]

from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.fontfiles.coverage import contains, is_invisible
from fontsearch.fontfiles.ink import for_browser
from fontsearch.fontfiles.opening import unpacked
from fontsearch.records import FontFile
from fontsearch.textfiles import read_bytes


def cut(file: FontFile, text: str) -> bytes:
    """A TTF or OTF with what the file really draws of `text`. Raises OSError."""
    path = Path(file.path or "")
    drawn = {ord(each) for each in text if contains(file.characters, ord(each))}
    face = hb.Face(hb.Blob(read_bytes(path, FILE_LIMIT)), file.face)
    # HarfBuzz reads neither web fonts nor legacy character maps.
    if not face.glyph_count or not drawn <= set(face.unicodes):
        face = hb.Face(hb.Blob(_plain(path, file.face, path.stat().st_mtime_ns)))
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(drawn | {ord(each) for each in f" {text}" if is_invisible(each)})
    wanted.name_id_set.update(range(15))  # Up to the licence and its address.
    try:
        return bytes(hb.subset(face, wanted).blob.data)
    except RuntimeError as error:
        raise OSError("its tables are damaged") from error


@lru_cache(8)
def _plain(path: Path, face: int, _version: int) -> bytes:
    return unpacked(for_browser(read_bytes(path, FILE_LIMIT), face), 0)
