"""Cut a font down to some characters for a page, quickly enough to follow typing."""

from pathlib import Path

import uharfbuzz as hb  # type: ignore[import-untyped]

from fontsearch.fontfiles.coverage import contains, is_invisible
from fontsearch.fontfiles.opening import font_bytes, open_tables
from fontsearch.fontfiles.subsetting import KEPT_NAMES, plain_face
from fontsearch.records import FontFile


def cut_for_page(file: FontFile, text: str) -> bytes:
    """A TTF or OTF with what the file really draws of `text`. Raises OSError."""
    path = Path(file.path or "")
    drawn = {ord(each) for each in text if contains(file.characters, ord(each))}
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(drawn | {ord(each) for each in f" {text}" if is_invisible(each)})
    wanted.name_id_set.update(KEPT_NAMES)
    data = font_bytes(path)
    try:
        face = hb.Face(hb.Blob(data), file.face)
        if not face.glyph_count or not drawn <= set(face.unicodes):  # A web font, or a legacy map.
            with open_tables(data, file.face) as tables:
                face = plain_face(tables, wanted)
        return bytes(hb.subset(face, wanted).blob.data)
    except Exception as error:  # fontTools meets damage with every kind of exception.
        raise OSError("its tables are damaged") from error
