"""The fonts that captions may use, found by search or by name."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from unicodedata import category
from weakref import WeakKeyDictionary

from fontsearch.captions.cue import Cue, describe
from fontsearch.captions.typesetting.installed import INSTALLED, emoji_font, installed_fonts
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles import coverage, licences
from fontsearch.indexing.downloaded import Downloads
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.languages import script_group
from fontsearch.languages.scripts import ALPHABETIC, ScriptGroup, without_emoji
from fontsearch.records import Font, FontFile
from fontsearch.search import Filters, Index
from fontsearch.search.names import style_named

LEAST_LEGIBILITY = 0.65

# Opening and measuring a font is slow, so styling and writing share that work.
_FACES: WeakKeyDictionary[Index, dict[tuple[str, str, ScriptGroup], Typeface]] = WeakKeyDictionary()


def wanted_texts(text: str) -> list[str]:
    """What a font for the text should draw: all of it, or failing that its letters."""
    letters = "".join(char for char in text if category(char)[0] in "LMN")
    return list(dict.fromkeys([text, letters]))


def _foreign(text: str) -> str:
    return "".join(char for char in wanted_texts(text)[-1] if not char.isascii())


class FontPool:
    """`embeddable` limits it to fonts that an output may carry."""

    def __init__(self, index: Index, *, embeddable: bool, method: str = "default") -> None:
        self._index, self._embeddable, self._method = index, embeddable, method
        self._faces = _FACES.setdefault(index, {})
        self._of: dict[object, Typeface] = {}
        self._families: dict[str, Font] = {}
        self._machine: dict[str, Font | None] = {}
        self._stand_ins: dict[str, Typeface | None] = {}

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
        if phrase and self._method == "default":
            phrase = phrase.lower()  # "Play" opens a sentence here, and names no font.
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
        face = cue.origin.face if cue.origin else None
        if face and face[0] == f"{INSTALLED}{cue.font}":
            return self._installed_for(cue)
        if (key := (cue.font or "", face, script_group(cue.text))) not in self._of:
            self._of[key] = self._in_index(*key)
        return self._of[key]

    def _in_index(self, name: str, face: tuple[str, str] | None, script: ScriptGroup) -> Typeface:
        if face:
            font_id, style = face
            try:
                if self._family(font_id).name == name:
                    return self.named(font_id, script, style)
            except FontsearchError:
                pass  # The cue was styled with another index, in which the font had that id.
        return self.named(name, script)

    def required(self, cue: Cue, position: int) -> Typeface:
        """`of`, with errors that say which cue it is."""
        if not cue.font:
            raise UsageError(f"{describe(cue, position)}: has no font; pass the cues to style_cues")
        try:
            return self.of(cue)
        except FontsearchError as error:
            raise FontsearchError(f"{describe(cue, position)}: {error}") from error

    def unranked(self, text: str, probe: str = "") -> Typeface | None:
        """A font that no search finds, for the text or at least for its letters beyond ASCII.

        It is one of the library's with no legibility figure, or else one of this machine's.
        """
        if not (foreign := _foreign(text)):
            return None
        found = (
            face for each in (*wanted_texts(text), foreign) for face in self._unranked(probe + each)
        )
        return next(found, None)

    def stand_in(self, text: str) -> Typeface | None:
        """A plain font that draws all of `text`: the library's, a bundled one or this machine's."""
        if text not in self._stand_ins:
            known = (face for face in self._stand_ins.values() if face and face.draws(text))
            self._stand_ins[text] = next(
                chain(known, self._plain(text), self._unranked(text)), None
            )
        return self._stand_ins[text]

    def fallback(self, cluster: str) -> Typeface:
        """A plain font for a character, with its marks, that the cue's own font lacks.

        It stands in even if it lacks it too, since the cue's font may have a watermark there.
        """
        pictured = (
            [] if cluster.isalpha() else [each for each in self._emoji if each.draws(cluster)]
        )
        if pictured and not without_emoji(cluster):
            return pictured[0]
        return self.stand_in(cluster) or next(chain(pictured, self._plain("")))

    @cached_property
    def _emoji(self) -> list[Typeface]:
        font = emoji_font()
        return [self.face(font, font.files[0], ALPHABETIC)] if font else []

    def _plain(self, text: str) -> Iterator[Typeface]:
        for pool in self._with_catalogue():
            yield from pool.search({"neutral": 1}, "plain sans serif", text, script_group(text))

    def _unranked(self, text: str) -> Iterator[Typeface]:
        own = (pair for pair in self._unrated if coverage.draws(pair[1].characters, text))
        for font, file in chain(own, ((font, font.files[0]) for font in installed_fonts(text))):
            if self._may_use(font, file):
                yield self.face(font, file, script_group(text))

    @cached_property
    def _unrated(self) -> list[tuple[Font, FontFile]]:
        """The library's styles with no look, which is judged from letters that they may lack."""
        styles = ((font, file) for font in self._index for file in font.files if file.path)
        found = [
            (font, file)
            for font, file in styles
            if not file.look and not (file.not_letters and coverage.draws(file.characters, "A"))
        ]
        return sorted(found, key=lambda pair: (pair[1].italic, abs(pair[1].weight - 450)))

    def face(self, font: Font, file: FontFile, script: ScriptGroup) -> Typeface:
        script = (
            script
            if any(coverage.draws(file.characters, each) for each in script.probes)
            else ALPHABETIC
        )
        if (key := (font.id, file.style, script)) not in self._faces:
            self._faces[key] = Typeface(font, file, script)
        return self._faces[key]

    def _installed_for(self, cue: Cue) -> Typeface:
        """On a machine without the cue's font, another stands in for it."""
        text, name = without_emoji(cue.text), cue.font or ""
        if name not in self._machine:
            fonts = installed_fonts(_foreign(text), family=name)
            self._machine[name] = next((f for f in fonts if self._may_use(f, f.files[0])), None)
        if font := self._machine[name]:
            return self.face(font, font.files[0], script_group(text))
        return self.stand_in(text) or self.unranked(text) or next(self._plain(""))

    def _may_use(self, font: Font, file: FontFile) -> bool:
        carried = licences.allows_embedding(font.license, file.fs_type)
        return font.commercial is not False and (carried or not self._embeddable)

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
            self._families[name] = self._downloads.of(
                font if on_disk else self._index.find(font.name)
            )
        return self._families[name]

    @cached_property
    def _downloads(self) -> Downloads:
        return Downloads()
