"""The fonts that captions may use, found by search or by name."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from fontsearch.captions.cue import Cue, describe
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles import coverage, licences
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.languages import script_group
from fontsearch.languages.scripts import ALPHABETIC, ScriptGroup
from fontsearch.records import Font, FontFile
from fontsearch.search import Filters, Index
from fontsearch.search.names import style_named

LEAST_LEGIBILITY = 0.65


class FontPool:
    """`embeddable` limits it to fonts that an output may carry."""

    def __init__(self, index: Index, *, embeddable: bool, method: str = "default") -> None:
        self._index, self._embeddable, self._method = index, embeddable, method
        self._faces: dict[tuple[str, str, ScriptGroup], Typeface] = {}
        self._families: dict[str, Font] = {}
        self._fallbacks: dict[str, Typeface] = {}

    def search(
        self,
        emotion: Mapping[str, float],
        phrase: str | None,
        text: str,
        script: ScriptGroup,
        top: int = 1,
    ) -> dict[Typeface, float]:
        """Legible fonts that draw `text` and are free to use, best first, with their scores."""
        filters = Filters(
            text=text.strip() or None,
            on_disk=True,
            not_forbidden=True,
            embeddable=self._embeddable,
            min_legibility=LEAST_LEGIBILITY,
        )
        hits = self._index.search(emotion, phrase, top, self._method, filters)
        return {self.face(hit.font, hit.file, script): hit.score for hit in hits if hit.file}

    def named(
        self, name: str, script: ScriptGroup = ALPHABETIC, style: str | None = None
    ) -> Typeface:
        """The font that a user asked for, in its plainest style unless the name or `style` says."""
        font = self._family(name)
        typed = style_named(font, name)
        files = [file for file in font.files if file.path and typed in (None, file.style)]
        if not files:
            title = f"{font.name} {typed}" if typed else font.name
            raise FontsearchError(
                f"{title}: is not on disk; get it with: fontsearch download {font.id}"
            )
        file = min(files, key=lambda f: (f.style != style, f.italic, abs(f.weight - 450)))
        if self._embeddable and not licences.allows_embedding(font.license, file.fs_type):
            raise FontsearchError(
                f"{font.name}: its licence ({font.license or 'unknown'}) or its fsType does not "
                "allow a copy inside this output; choose another font, or write MP4, MOV or PNG"
            )
        return self.face(font, file, script)

    def of(self, cue: Cue) -> Typeface:
        """The font that a styled cue names."""
        script = script_group(cue.text)
        if cue.origin and cue.origin.face:
            font_id, style = cue.origin.face
            try:
                if self._family(font_id).name == cue.font:
                    return self.named(font_id, script, style)
            except FontsearchError:
                pass  # The cue was styled with another index, in which the font had that id.
        return self.named(cue.font or "", script)

    def required(self, cue: Cue, position: int) -> Typeface:
        """`of`, with errors that say which cue it is."""
        if not cue.font:
            raise UsageError(f"{describe(cue, position)}: has no font; pass the cues to style_cues")
        try:
            return self.of(cue)
        except FontsearchError as error:
            raise FontsearchError(f"{describe(cue, position)}: {error}") from error

    def fallback(self, char: str) -> Typeface:
        """A plain font for a character that the cue's own font lacks.

        It stands in even if it lacks it too, since the cue's font may have a watermark there.
        """
        if char not in self._fallbacks:
            known = (face for face in self._fallbacks.values() if face.draws(char))
            found = (
                face
                for wanted in (char, "")
                for pool in self._with_catalogue()
                for face in pool.search({"neutral": 1}, None, wanted, script_group(char))
            )
            self._fallbacks[char] = next(known, None) or next(found)
        return self._fallbacks[char]

    def face(self, font: Font, file: FontFile, script: ScriptGroup) -> Typeface:
        script = script if coverage.draws(file.characters, script.probe) else ALPHABETIC
        if (key := (font.id, file.style, script)) not in self._faces:
            self._faces[key] = Typeface(font, file, script)
        return self._faces[key]

    def _with_catalogue(self) -> Iterator["FontPool"]:
        """An index of the user's own may hold nothing to borrow from."""
        yield self
        yield self._catalogue

    @cached_property
    def _catalogue(self) -> "FontPool":
        return FontPool(Index.open(CATALOGUE), embeddable=True)

    def _family(self, name: str) -> Font:
        if name not in self._families:
            font = self._index.find(name)
            # "lato" is the catalogue's id, and also how people type the name of their own copy.
            on_disk = any(file.path for file in font.files)
            self._families[name] = font if on_disk else self._index.find(font.name)
        return self._families[name]
