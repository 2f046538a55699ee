"""Turn one row of a user's table, as people write it, into a font record."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from fontsearch.fontfiles import licences
from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.records import Font
from fontsearch.tags import PREDICTED, comparable, tidy

TAG_LIMIT = 1000
TEXT_LIMIT = 300

_FIELD_SPELLINGS = {
    **dict.fromkeys(["family", "font", "font name", "family name", "font family"], "name"),
    **dict.fromkeys(["tag", "group/tag", "keywords"], "tags"),
    **dict.fromkeys(["score", "strength", "value"], "weight"),
    "licence": "license",
    "commercial use": "commercial",
    "designer": "author",
    "file": "files",
    "form tags": "form_tags",
    "local names": "local_names",
}
_ANSWERS = {
    **dict.fromkeys(["true", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "no", "n", "0", "0.0"], False),
    **dict.fromkeys(["", "null", "none", "unknown", "n/a", "?"], None),
}
_GOOGLE_CLASSES = {"sans": "sans serif", "serif": "serif", "slab": "slab serif"}
_WEIGHTED = re.compile(r"(.+?)\s*[:=]\s*(0?[.,]\d+|[01](?:[.,]0+)?)")


@lru_cache(maxsize=1024)
def field_name(heading: str) -> str:
    name = re.sub(r"^tag ?\d+$", "tag", comparable(heading).strip(" :"))
    return _FIELD_SPELLINGS.get(name, name)


def parse_font(row: object, folder: Path) -> Font:
    """Raises ValueError with the cause. Paths are taken relative to `folder`."""
    if not isinstance(row, dict):
        raise ValueError("is not an object with a name and tags")
    fields: dict[str, Any] = {
        field_name(key): value for key, value in row.items() if value is not None and value != ""
    }
    if styles := fields.get("subfamilies"):
        _take_site_styles(fields, styles)
    if not str(fields.get("name", "")).strip():
        raise ValueError("has no name")
    if "tags" not in fields and "files" not in fields:
        raise ValueError("has no tags")
    fields["tags"] = parse_tags(fields.pop("form_tags", ())) | parse_tags(fields.get("tags", ()))
    for key in ("name", "id"):
        if type(fields.get(key)) in (int, str):
            fields[key] = " ".join(str(fields[key]).split())
    if isinstance(answer := fields.get("commercial"), str | int):
        fields["commercial"] = _ANSWERS.get(str(answer).strip().lower(), answer)
    for key in ("files", "scripts"):
        if isinstance(fields.get(key), str):
            fields[key] = [part.strip() for part in re.split("[|;]", fields[key])]
    if isinstance(files := fields.get("files"), list):
        fields["files"] = [_file(file) for file in files]
    font = msgspec.convert(fields, Font)
    _settle(font, folder, stated_commercial="commercial" in map(field_name, row))
    return font


def _settle(font: Font, folder: Path, stated_commercial: bool) -> None:
    if max(map(len, (font.name, font.id, *font.tags))) > TEXT_LIMIT:
        raise ValueError(f"has a name or a tag of over {TEXT_LIMIT} characters")
    if font.origins:
        # An export repeats the predicted tags beside the others; their home is in `files`.
        origins = {tidy(tag): origin for tag, origin in font.origins.items()}
        font.tags = {tag: w for tag, w in font.tags.items() if origins.get(tag) != PREDICTED}
        font.origins = {tag: origins[tag] for tag in font.tags if tag in origins}
    if font.license and not stated_commercial:
        font.commercial = licences.allows_commercial_use(font.license)
    font.scripts = list(map(tidy, font.scripts))
    for file in font.files:
        if file.path:
            if max(map(len, Path(file.path).parts), default=0) > 255 or len(file.path) > 2000:
                raise ValueError("has a file whose path is too long")
            file.path = str((folder / file.path).resolve())
        if not all(0 <= point <= 0x110000 for point in file.characters):
            raise ValueError("has `characters` that are not code points")
        if look := file.look:
            if len(look.vector) != VECTOR_SIZE or not all(-1 <= n <= 1 for n in look.vector):
                raise ValueError(f"has a glyph vector that is not {VECTOR_SIZE} numbers in -1 to 1")
            look.tags = parse_tags(look.tags)


def parse_tags(value: object) -> dict[str, float]:
    """From a list, an object of weights, or text such as "warm, round:0.5"."""
    if isinstance(value, str):
        separator = "[;|\n]" if re.search("[;|\n]", value) else "[,、，]"
        parts = (part.strip(" '\"") for part in re.split(separator, value.strip("[] ")))
        pairs = [
            (match[1], parse_number(match[2]))
            if (match := _WEIGHTED.fullmatch(part))
            else (part, 1)
            for part in parts
        ]
    elif isinstance(value, list | tuple):
        pairs = [(tag, 1.0) for tag in value]
    elif isinstance(value, dict):
        pairs = [(tag, parse_number(w) if isinstance(w, str) else w) for tag, w in value.items()]
    else:
        raise ValueError("has tags that are neither a list nor an object of weights")
    if len(pairs) > TAG_LIMIT:
        raise ValueError(f"has more than {TAG_LIMIT:,} tags")
    tags: dict[str, float] = {}
    for stated, weight in pairs:
        if not isinstance(stated, str):
            raise ValueError(f"has a tag that is not text: {stated!r:.40}")
        if not isinstance(weight, int | float) or not 0 <= weight <= 1:
            raise ValueError(f"gives {stated!r:.40} the weight {weight!r:.20}, not one from 0 to 1")
        for tag in _meanings(stated):
            if weight > tags.get(tag, 0):
                tags[tag] = float(weight)
    return tags


def parse_number(text: str) -> float:
    try:
        return float(tidy(text).replace(",", ".").rstrip("% "))
    except ValueError:
        raise ValueError(f"has the weight {text!r:.20}, which is not a number") from None


@lru_cache(maxsize=65536)
def _meanings(stated: str) -> tuple[str, ...]:
    """Google writes /Group/Tag. Some groups are a form in themselves; Quality is no tag at all."""
    tag = tidy(stated)
    if not tag.startswith("/") or tag.count("/") != 2:
        return (tag,) if tag else ()
    _, group, leaf = tag.split("/")
    if group == "quality":
        return ()
    return (leaf, _GOOGLE_CLASSES[group]) if group in _GOOGLE_CLASSES else (leaf,)


def _file(file: object) -> object:
    if not isinstance(file, str):
        return file
    return {"url" if re.match("https?://", file, re.I) else "path": file}


def _take_site_styles(fields: dict[str, Any], styles: object) -> None:
    """The 2019 data set of 1001 Fonts lists downloads named `<slug>.<style>.ttf`."""
    entries = msgspec.convert(styles, list[dict[str, str]])
    addresses = [entry["download"] for entry in entries if "download" in entry]
    names = [urlsplit(address).path.rpartition("/")[2].split(".") for address in addresses]
    if not names:
        return
    fields.setdefault("id", names[0][0])
    fields.setdefault("name", entries[0].get("name"))
    fields.setdefault("url", f"https://www.1001fonts.com/{names[0][0]}-font.html")
    files = [
        {"url": address, "style": " ".join(name[1:-1]).replace("-", " ").title() or "Regular"}
        for address, name in zip(addresses, names, strict=True)
    ]
    fields.setdefault("files", sorted(files, key=lambda file: file["style"] != "Regular"))
    if isinstance(tags := fields.get("tags"), list):
        fields.setdefault("origins", dict.fromkeys(map(str, tags), "site"))
