"""The library's downloads, for an index in a folder, which is never told of them."""

import re
from contextlib import suppress

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.previews import is_preview
from fontsearch.indexing import sourcefiles
from fontsearch.records import Font

_HEAD = re.compile(rb'[^\[]*"location":\s*"%s"' % sourcefiles.DOWNLOADS.encode())


class Downloads:
    """As they were when this was made. The library's other sources are not read."""

    def __init__(self) -> None:
        self._fonts: dict[str, Font] = {}
        # A folder's index works without the library. The next download reports any damage.
        with suppress(FontsearchError, OSError):
            paths = (path for path in sourcefiles.stored().values() if storage.begins(path, _HEAD))
            self._fonts = {f.id: f for path in paths for f in sourcefiles.read_source(path).fonts}

    def of(self, font: Font) -> Font:
        """What was fetched from the record's own addresses, if that adds to it, or else itself."""
        copy = self._fonts.get(font.id)
        if copy and _addresses(copy, here=True) & _addresses(font, here=False):
            return copy
        return font


def _addresses(font: Font, here: bool) -> set[str]:
    return {f.url for f in font.files if f.url and here == bool(f.path and not is_preview(f))}
