"""Take the fonts and licence files out of a zip, within limits. Nothing is written to disk."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import PurePath, PurePosixPath

from fontsearch.errors import FontsearchError
from fontsearch.textfiles import MEGABYTE, decode

FILE_LIMIT = 128 * MEGABYTE
UNPACKED_LIMIT = 256 * MEGABYTE
MEMBER_LIMIT = 2000
LICENCE_LIMIT = MEGABYTE // 4
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")

_LICENCE_NAME = re.compile(
    r"licen[sc]e|copying|eula|read[ _-]?me|(?<![a-z])[ou]fl(?![a-z]|.faq)|^apache", re.I
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_font_name(name: str) -> bool:
    """macOS leaves a `._` file of the same name beside each real one."""
    return name.lower().endswith(FONT_SUFFIXES) and not name.startswith("._")


def is_zip_name(name: str) -> bool:
    return name.lower().endswith(".zip") and not name.startswith("._")


def is_licence_name(name: str) -> bool:
    plain_text = PurePosixPath(name).suffix.lower() in ("", ".txt", ".md")
    return plain_text and not name.startswith("._") and bool(_LICENCE_NAME.search(name))


class Archive:
    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        # Counted by their entries' signature, since listing a million would take a gigabyte.
        if data.count(b"PK\x01\x02") > MEMBER_LIMIT:
            raise FontsearchError(
                f"{name}: holds more than {MEMBER_LIMIT:,} files; unpack it and use the folder"
            )
        try:
            self._zip = zipfile.ZipFile(BytesIO(data))
        except _ZIP_ERRORS as error:
            raise FontsearchError(f"{name}: is a damaged zip ({error}); get it again") from error
        members = self._zip.infolist()
        self._members = {_path_of(member): member for member in members if not member.is_dir()}
        wanted = [*self.fonts(), *self.licences()]
        if sum(self._members[path].file_size for path in wanted) > UNPACKED_LIMIT:
            raise FontsearchError(
                f"{name}: unpacks to more than {UNPACKED_LIMIT // MEGABYTE} MB; "
                "unpack it and use the folder"
            )

    def fonts(self) -> Iterator[PurePosixPath]:
        return (path for path in self._members if is_font_name(path.name))

    def zips(self) -> Iterator[PurePosixPath]:
        return (path for path in self._members if is_zip_name(path.name))

    def licences(self) -> Iterator[PurePosixPath]:
        return (
            path
            for path, member in self._members.items()
            if is_licence_name(path.name) and member.file_size <= LICENCE_LIMIT
        )

    def read(self, path: PurePath) -> bytes:
        member = self._members[PurePosixPath(path)]
        # A bounded read bounds deflate, but not bzip2 or LZMA.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            cause = "is packed by a method other than deflate"
        elif member.flag_bits & 1:
            cause = "is locked with a password"
        else:
            try:
                with self._zip.open(member) as packed:
                    return packed.read(member.file_size)
            except _ZIP_ERRORS as error:
                cause = f"is damaged ({error})"
        raise FontsearchError(f"{self._name}/{path}: {cause}; unpack the zip and use the folder")


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not name.isascii() and not member.flag_bits & 0x800:
        # Without the UTF-8 flag, the name is in the code page of whoever made the zip.
        with suppress(FontsearchError, UnicodeError):
            name = decode(member.orig_filename.encode("cp437"), name)
    return PurePosixPath(name.replace("\\", "/"))
