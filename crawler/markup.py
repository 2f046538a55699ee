"""The selectors that say where each field is, with the user's overrides."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from cssselect import HTMLTranslator, SelectorError
from parsel import Selector

from fontsearch.errors import UsageError
from fontsearch.textfiles import MEGABYTE, Warn, read_text


class Markup:
    """Fields are named as in selectors.toml: `font.tags`, `listing.next` and so on."""

    def __init__(
        self, overrides: Path | None = None, encoding: str | None = None, warn: Warn | None = None
    ) -> None:
        bundled = files(__package__).joinpath("selectors.toml")
        self.source = str(overrides or bundled)
        self.css = _fields(tomllib.loads(bundled.read_text(encoding="utf-8")))
        if overrides:
            self.css |= self._read(overrides, read_text(overrides, MEGABYTE, encoding, warn))
        self._paths = {field: self._translate(field) for field in self.css}

    def find(self, field: str, within: Selector) -> list[Selector]:
        for path in self._paths[field]:
            if found := within.xpath(path):
                return list(found)
        return []

    def describe(self, field: str) -> str:
        return f"{field} ({' or '.join(self.css[field])})"

    def _read(self, path: Path, text: str) -> dict[str, list[str]]:
        try:
            fields = _fields(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{path}: is not TOML ({error}); correct that line") from error
        if unknown := fields.keys() - self.css.keys():
            raise UsageError(f"{path}: {min(unknown)} is not a field; use {', '.join(self.css)}")
        return fields

    def _translate(self, field: str) -> list[str]:
        try:
            return [HTMLTranslator().css_to_xpath(css) for css in self.css[field]]
        except SelectorError as error:
            raise UsageError(
                f"{self.source}: {field} is not a CSS selector ({error}); "
                "select elements, without ::text or ::attr"
            ) from error


def _fields(tables: dict[str, Any], prefix: str = "") -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for key, value in tables.items():
        if isinstance(value, dict):
            fields |= _fields(value, f"{prefix}{key}.")
        else:
            listed = value if isinstance(value, list) else [value]
            # A selector copied from a web page may hold no-break spaces.
            fields[prefix + key] = [" ".join(str(css).split()) for css in listed]
    return fields
