"""Turn one row of a user's table, as people write it, into a font record."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from fontsearch.fontfiles import licences
from fontsearch.fontfiles.coverage import NATIONAL_SETS
from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.records import Font
from fontsearch.storage import resolved
from fontsearch.tags import FROM_LETTERS, comparable, tidy

TAG_LIMIT = 1000
TEXT_LIMIT = 300

# Where a table has two spellings of one field, the earlier one here is meant.
_SPELLINGS = {
    "name": ["name", "family name", "font family", "family", "font name", "font"],
    "tags": ["tags", "tag", "group/tag", "keywords"],
    "weight": ["score", "strength", "weight", "value"],
    "license": ["license", "licence"],
    "commercial": ["commercial", "commercial use"],
    "author": ["author", "designer"],
    "files": ["files", "file"],
    "form_tags": ["form tags"],
    "local_names": ["local names"],
    "former_names": ["former names"],
    "stands_in_for": ["stands in for"],
    "same_latin_as": ["same latin as"],
    "character_sets": ["character sets"],
}
_CATALOGUE_FIELDS = (
    *("former_names", "axes", "popularity", "craft", "stands_in_for", "same_latin_as", "unseen"),
    *("characters", "character_sets"),
)
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Font)}
_FIELDS = {each: (field, n) for field, all_ in _SPELLINGS.items() for n, each in enumerate(all_)}
LIST_FIELDS = ("tags", "files")
"""These may fill several columns."""
_ANSWERS = {
    **dict.fromkeys(["true", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "no", "n", "0", "0.0"], False),
    **dict.fromkeys(["", "null", "none", "unknown", "n/a", "?"], None),
}
_GOOGLE_CLASSES = {"sans": "sans serif", "serif": "serif", "slab": "slab serif"}
_WEIGHTED = re.compile(r"([\d\s]*+.+?)(?:[:=]\s*|\((?=0[.,]))(-?[\d.,]*\d\s*%?)\)?")
_DECIMAL_COMMA = re.compile(r"([:=(]\s*(?:0|1(?=,0+\b))),(?=\d+\s*(?:[,;|、)]|$))", re.MULTILINE)


@lru_cache(maxsize=1024)
def field_names(headings: tuple[str, ...]) -> tuple[str, ...]:
    """The field that each heading stands for; an empty name if another heading has it."""
    plain = (re.sub(r"^tag ?\d+$", "tag", comparable(each).strip(" :")) for each in headings)
    ranked = [(*_FIELDS.get(each, (each, 0)), place) for place, each in enumerate(plain)]
    owners = {field: place for field, _, place in sorted(ranked, reverse=True)}
    return tuple(
        field if field in LIST_FIELDS or owners[field] == place else ""
        for field, _, place in ranked
    )


def parse_font(row: object, folder: Path) -> Font:
    """Raises ValueError with the cause. Paths are taken relative to `folder`."""
    if not isinstance(row, dict):
        raise ValueError("is not an object with a name and tags")
    fields: dict[str, Any] = {}
    tags: dict[str, float] = {}
    names = field_names(tuple(row))
    for name, value in zip(names, row.values(), strict=True):
        if value is not None and value != "":
            fields[name] = value
            if name in ("tags", "form_tags"):
                tags |= parse_tags(value)
    if styles := fields.get("subfamilies"):
        _take_site_styles(fields, styles)
    if not str(fields.get("name", "")).strip():
        raise ValueError("has no name")
    if "tags" not in fields and "files" not in fields:
        raise ValueError("has no tags")
    fields["tags"] = tags
    for key in ("name", "id"):
        if type(fields.get(key)) in (int, str):
            fields[key] = " ".join(str(fields[key]).split())
    if isinstance(answer := fields.get("commercial"), str | int):
        if (word := str(answer).strip().lower()) not in _ANSWERS:
            raise ValueError(f"has {answer!r:.40} under commercial, not yes, no or unknown")
        fields["commercial"] = _ANSWERS[word]
    for key in ("files", "scripts"):
        if isinstance(fields.get(key), str):
            fields[key] = [part.strip() for part in re.split("[|;]", fields[key])]
    if isinstance(files := fields.get("files"), list):
        fields["files"] = [_file(file) for file in files]
    for key in fields.keys() & _CATALOGUE_FIELDS:
        # A person's own column of such a name, like a popularity of "high", is passed over.
        value = fields.pop(key)
        with suppress(ValueError, msgspec.ValidationError):
            if key in ("popularity", "craft") and isinstance(value, str):
                value = _share(value)
            fields[key] = msgspec.convert(value, _TYPES[key], strict=False)
    font = msgspec.convert(fields, Font)
    _settle(font, folder, stated_commercial="commercial" in names)
    return font


def _settle(font: Font, folder: Path, stated_commercial: bool) -> None:
    if max(map(len, (font.name, font.id, *font.tags))) > TEXT_LIMIT:
        raise ValueError(f"has a name or a tag of over {TEXT_LIMIT} characters")
    if font.origins:
        # An export repeats the predicted tags beside the others; their home is in `files`.
        origins = {tidy(tag): origin for tag, origin in font.origins.items()}
        font.tags = {tag: w for tag, w in font.tags.items() if origins.get(tag) not in FROM_LETTERS}
        font.origins = {tag: origins[tag] for tag in font.tags if tag in origins}
    if font.license and not stated_commercial:
        font.commercial = licences.allows_commercial_use(font.license)
    font.scripts = list(map(tidy, font.scripts))
    font.character_sets = [name for name in NATIONAL_SETS if name in font.character_sets]
    _check_characters(font.characters)
    for file in font.files:
        if file.path:
            if max(map(len, Path(file.path).parts), default=0) > 255 or len(file.path) > 2000:
                raise ValueError("has a file whose path is too long")
            file.path = str(resolved(folder / file.path))
        _check_characters(file.characters)
        if look := file.look:
            if len(look.vector) != VECTOR_SIZE or not all(-1 <= n <= 1 for n in look.vector):
                raise ValueError(f"has a glyph vector that is not {VECTOR_SIZE} numbers in -1 to 1")
            look.tags = parse_tags(look.tags)


def _check_characters(bounds: list[int]) -> None:
    if len(bounds) % 2 or not all(0 <= point <= 0x110000 for point in bounds):
        raise ValueError("has `characters` that are not ranges of code points")


def parse_tags(value: object) -> dict[str, float]:
    """From a list, an object of weights, or text such as "warm, round:0.5"."""
    if isinstance(value, str):
        listed = _DECIMAL_COMMA.sub(r"\1.", value.strip("[] "))
        parts = (part.strip(" '\"") for part in re.split("[,;|\n、，；]", listed))
        pairs = [
            (match[1], _share(match[2])) if (match := _WEIGHTED.fullmatch(part)) else (part, 1)
            for part in parts
        ]
    elif isinstance(value, list | tuple):
        pairs = [(tag, 1.0) for tag in value]
    elif isinstance(value, dict):
        pairs = [(tag, _share(w) if isinstance(w, str) else w) for tag, w in value.items()]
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


def _share(text: str) -> float:
    return parse_number(text) / (100 if "%" in text else 1)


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
