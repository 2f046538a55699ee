"""The lists behind the paper's exclusions."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from fontsearch.errors import FontsearchError
from fontsearch.storage import bundled
from fontsearch.tags import comparable
from fontsearch.textfiles import MEGABYTE, Warn, read_text

FILE_LIMIT = MEGABYTE


@dataclass(frozen=True)
class Rules:
    unreadable: frozenset[str]
    form: frozenset[str]

    @classmethod
    def open(
        cls, path: Path | None = None, encoding: str | None = None, warn: Warn | None = None
    ) -> "Rules":
        """The bundled lists, or those in a TOML or JSON file."""
        if path is None:
            path, encoding = bundled("rules.toml"), "utf-8"
        text = read_text(path, FILE_LIMIT, encoding, warn)
        remedy = 'write two lists, as in: unreadable = ["dingbat"] and form = ["serif"]'
        try:
            decode = msgspec.json.decode if text.lstrip().startswith("{") else msgspec.toml.decode
            stated = decode(text, type=dict[str, list[str]])
        except (msgspec.DecodeError, RecursionError) as error:
            raise FontsearchError(f"{path}: is not a rules file ({error}); {remedy}") from error
        lists = {comparable(key): frozenset(map(comparable, tags)) for key, tags in stated.items()}
        if not lists or (unknown := sorted(lists.keys() - {"unreadable", "form"})):
            cause = f"has a list named {unknown[0]!r}" if lists else "holds no list"
            raise FontsearchError(f"{path}: {cause}; {remedy}")
        return cls(lists.get("unreadable", frozenset()), lists.get("form", frozenset()))

    def as_toml(self) -> bytes:
        """The lists as they were understood, so that opening them again needs no `--encoding`."""
        lists = {b"unreadable": self.unreadable, b"form": self.form}
        # A JSON list of strings is TOML too, but for a raw DEL.
        lines = (b"%s = %s\n" % (key, msgspec.json.encode(sorted(v))) for key, v in lists.items())
        return b"".join(lines).replace(b"\x7f", b"\\u007f")
