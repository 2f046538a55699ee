"""Hand fonts to a person: desktop files under readable names, in a folder or installed."""

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, count, takewhile
from pathlib import Path

from msgspec.structs import replace

from fontsearch import outputs, storage
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles import licences
from fontsearch.fontfiles.downloads import Fetched, record_of
from fontsearch.fontfiles.hashed import holds, suffix_of
from fontsearch.fontfiles.opening import unpacked
from fontsearch.fontfiles.previews import is_preview
from fontsearch.fontfiles.reading import Face
from fontsearch.fontfiles.terms import OWN_LICENCE
from fontsearch.records import Font, FontFile
from fontsearch.tags import family_key
from fontsearch.textfiles import Warn

_LONGEST_PART = 80
"""In bytes. Two parts and their endings stay under the 255 that file systems allow."""
_WINDOWS_FONTS = r"Software\Microsoft\Windows NT\CurrentVersion\Fonts"


def file_name(font: Font, file: FontFile, suffix: str) -> str:
    """AbrilFatface-Regular.ttf: only letters, digits and hyphens, so any file system takes it."""
    return _stem(font.name, file.style, is_preview(file)) + suffix


def licence_notice(font: Font, faces: Sequence[Face] = ()) -> bytes:
    """The record's verdict, the terms that came with the files, and the licence's whole text."""
    facts = {
        "Font": font.name,
        "Id": font.id,
        "Author": font.author,
        "Copyright": font.copyright,
        "Licence": font.license or "not known; ask the author",
        "Page": font.url,
        "Allowed in paid work": {True: "yes", False: "no", None: "not known"}[font.commercial],
    }
    lines = (f"{label}: {' '.join(fact.split())}\n" for label, fact in facts.items() if fact)
    texts = [*dict.fromkeys(face.license_text.strip() for face in faces if face.license_text)]
    whole = _whole_text(font.license)
    # A font's name table usually holds only the first lines, which say "copied below".
    if whole and all(len(text) < len(whole) * 0.8 for text in texts):
        texts.append(whole)
    return ("".join(lines) + "".join(f"\n{text}\n" for text in texts)).encode("utf-8", "replace")


def write_family(font: Font, fetched: Fetched, folder: Path, overwrite: bool) -> Font:
    """Put each file in `folder` beside its licence, and give the record of them.

    Without `overwrite`, nothing is written if a file that a person made or edited would be lost.
    """
    kept, files = _desktop_files(font, fetched, folder)
    notice = licence_notice(kept, [face for _, face in fetched])
    taken = _namesakes(folder, notice, [stem for stem, _ in files.values()])
    paths = _paths(files, folder, taken)
    contents = {paths[key]: data for key, (_, data) in files.items()}
    contents |= {path.with_suffix(OWN_LICENCE): notice for path in contents}
    changed = [path for path, data in contents.items() if not holds(path, data)]
    outputs.check_replaceable(changed, overwrite)
    with outputs.writing_together(overwrite) as draft_of:
        for path in changed:
            draft_of(path).write_bytes(contents[path])
    return _moved(kept, paths)


def install_family(font: Font, fetched: Fetched, warn: Warn) -> Font:
    """Put the files in the user's font folder. A style whose name is taken there gets no path."""
    from platformdirs import user_fonts_path

    folder = user_fonts_path()
    kept, files = _desktop_files(font, fetched, folder)
    paths = _paths(files, folder, ())
    present = {path.name.casefold(): path for path in folder.glob("*")}
    for key, (_, data) in files.items():
        path = paths[key] = present.get(paths[key].name.casefold(), paths[key])
        if path.name.casefold() not in present:
            storage.write_bytes(path, data)
        elif not holds(path, data):
            warn(f"{paths.pop(key)}: is another file, and stays; remove it to install this style")
            continue
        _register(path)
    return _moved(kept, paths)


def _register(path: Path) -> None:
    """Windows knows only the fonts in its registry. Other systems watch the folder."""
    if sys.platform == "win32":
        import winreg

        with (
            storage.reporting(path),
            winreg.CreateKey(winreg.HKEY_CURRENT_USER, _WINDOWS_FONTS) as key,
        ):
            winreg.SetValueEx(key, f"{path.stem} (TrueType)", 0, winreg.REG_SZ, str(path))


Files = dict[str | None, tuple[str, bytes]]
"""A stem and the content, by the path that the record gives the file for now."""


def _desktop_files(font: Font, fetched: Fetched, folder: Path) -> tuple[Font, Files]:
    kept, contents = record_of(replace(font, files=[]), fetched, folder)
    held: defaultdict[bytes, list[Face]] = defaultdict(list)
    for _, face in fetched:
        held[face.data].append(face)
    # A zip may hold Ray and Ray Outline, whose styles are both Regular.
    several = len({family_key(face.family) for _, face in fetched}) > 1
    files: Files = {}
    for path, data in contents.items():
        face, *others = held[data]
        style = "Collection" if others else face.file.style
        if face.file.axes:
            style = "Variable Italic" if face.file.italic else "Variable"
        stem = _stem(face.family if several else font.name, style, is_preview(face.file))
        try:
            desktop = unpacked(data, 0) if "woff" in path.suffix else data
        except OSError as error:
            raise FontsearchError(f"{face.source}: {error}; get a fresh copy") from error
        files[str(path.absolute())] = stem, desktop
    return kept, dict(sorted(files.items()))


def _stem(family: str, style: str, preview: bool) -> str:
    return f"{_part(family) or 'Font'}-{_part(style) or 'Regular'}" + "-Preview" * preview


def _part(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name)
    plain = "".join(each for each in letters if unicodedata.category(each)[0] in "LMN")
    return plain.encode()[:_LONGEST_PART].decode(errors="ignore")


def _namesakes(folder: Path, notice: bytes, stems: Iterable[str]) -> set[str]:
    """The stems, in lower case, that another family of the same name was given in `folder`."""

    def identity(content: bytes) -> list[str]:
        lines = takewhile(bool, content.decode("utf-8-sig", "replace").splitlines())
        return [line for line in lines if line.startswith(("Font: ", "Id: ", "Page: "))]

    ours, starts = identity(notice), tuple(stem.casefold() for stem in stems)
    return {
        path.name.removesuffix(OWN_LICENCE).casefold()
        for path in folder.glob(f"*{OWN_LICENCE}")
        if path.name.casefold().startswith(starts) and path.is_file()
        if identity(path.read_bytes()) not in ([], ours)
    }


def _paths(files: Files, folder: Path, taken: Container[str]) -> dict[str | None, Path]:
    """Names differ in more than case, since some file systems ignore it."""

    def numbered(stem: str) -> Iterator[str]:
        return chain([stem], (f"{stem}-{number}" for number in count(2)))

    paths: dict[str | None, Path] = {}
    used: set[str] = set()
    for key, (stem, data) in files.items():
        free = next(
            s for s in numbered(stem) if not (s.casefold() in taken or s.casefold() in used)
        )
        used.add(free.casefold())
        paths[key] = folder / f"{free}{suffix_of(data)}"
    return paths


def _moved(font: Font, paths: dict[str | None, Path]) -> Font:
    places = {key: str(path.absolute()) for key, path in paths.items()}
    return replace(font, files=[replace(file, path=places.get(file.path)) for file in font.files])


def _whole_text(licence: str | None) -> str:
    texts = {path.stem: path for path in storage.bundled("licences").iterdir()}
    path = texts.get(licences.recognise(licence or "") or "")
    return path.read_text(encoding="utf-8").strip("\n") if path else ""
