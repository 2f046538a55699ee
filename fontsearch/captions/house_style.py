"""A house style: a look and a palette in a small JSON file, for people to edit and use again."""

import json
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from fontsearch import outputs
from fontsearch.captions.look import Look
from fontsearch.captions.styling.styles import FontNames, font_names
from fontsearch.errors import FontsearchError
from fontsearch.textfiles import MEGABYTE, read_text, require_file

FORMAT = 1

Palette = dict[str, list[str]]
"""The names of the fonts for each emotion. The first that draws a sentence is used."""


class _Version(msgspec.Struct):
    format: int = FORMAT


class _File(_Version):
    look: dict[str, Any] = {}
    palette: dict[str, str | list[str]] = {}


@dataclass(frozen=True, kw_only=True)
class HouseStyle:
    """Pass its parts to `style_cues`, or all of it to `caption`."""

    look: Look = field(default_factory=Look)
    palette: Palette = field(default_factory=dict)

    @classmethod
    def open(cls, path: str | Path) -> "HouseStyle":
        return cls.parse(read_text(require_file(Path(path)), MEGABYTE), str(path))

    @classmethod
    def parse(cls, text: str, name: str = "house style") -> "HouseStyle":
        """`name` is for messages."""
        try:
            found = json.loads(text)
            if (version := msgspec.convert(found, _Version, strict=False).format) > FORMAT:
                raise FontsearchError(
                    f"has format {version}, newer than this fontsearch reads ({FORMAT}); "
                    "upgrade fontsearch"
                )
            if "cues" in found:
                raise FontsearchError("is a cue file; make a house style of it with --save-style")
            _check_names(found, _File.__struct_fields__)
            file = msgspec.convert(found, _File, strict=False)
            _check_names(file.look, tuple(each.name for each in fields(Look)))
            look = msgspec.convert(file.look, Look, strict=False)
            return cls(look=look, palette=as_palette(file.palette))
        except json.JSONDecodeError as error:
            raise FontsearchError(
                f"{name}: is not valid JSON near line {error.lineno}; "
                "check the commas, quotes and brackets"
            ) from error
        except FontsearchError as error:
            raise FontsearchError(f"{name}: {error}") from error
        except (msgspec.ValidationError, ValueError, RecursionError) as error:
            if isinstance(error.__cause__, FontsearchError):
                raise FontsearchError(f"{name}: {error}") from error
            problem = str(error).replace("`$.", "`")
            raise FontsearchError(
                f"{name}: is not a house style ({problem}); correct it"
            ) from error

    def text(self) -> str:
        """The file: one setting or emotion a line."""

        def section(values: dict[str, Any]) -> str:
            rows = (json.dumps({key: each}, ensure_ascii=False) for key, each in values.items())
            return "{" + ",".join(f"\n    {row[1:-1]}" for row in rows) + "\n  }"

        look, palette = section(self.look.settings()), section(self.palette)
        return f'{{\n  "format": {FORMAT},\n  "look": {look},\n  "palette": {palette}\n}}\n'

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """A file that a person made or edited is replaced only with `overwrite`."""
        with outputs.writing(Path(path), overwrite) as draft:
            draft.write_bytes(self.text().encode())


def as_palette(fonts: FontNames) -> Palette:
    """From what people write: one name without its list, "Angry", or "quiet" for neutral."""
    palette: Palette = {}
    for role, name in font_names(fonts):
        palette.setdefault(role, []).append(name)
    return palette


def _check_names(found: dict[str, Any], known: tuple[str, ...]) -> None:
    """A misspelt setting would otherwise do nothing, in silence."""
    for key in found:
        if key not in known:
            meant = get_close_matches(key.lower(), known, 1)
            remedy = f'spell it "{meant[0]}"' if meant else f"keep to {', '.join(known)}"
            raise FontsearchError(f'has a setting "{key}"; {remedy}')
