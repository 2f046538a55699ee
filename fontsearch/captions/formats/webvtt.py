"""WebVTT, written with the style sheet and the fonts that a page needs to show it."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from fontsearch.captions.cue import Cue, clock, header_of
from fontsearch.captions.formats.base import Files, Format, Track, credit, plain_name, style_names
from fontsearch.captions.formats.direction import direction_mark, vertical_settings
from fontsearch.captions.formats.pieces import Piece, box_colour, colour_of, outline_of, pieces_of
from fontsearch.captions.formats.stacking import Spot, stacked, together
from fontsearch.captions.formats.timed_text import tagged
from fontsearch.captions.formats.webvtt_reader import (
    NAMED_COLOURS,
    OWN_STYLE,
    Colours,
    css_of,
    read_webvtt,
)
from fontsearch.captions.look import LINE, OUTLINE, Colour, Look, code, rgb
from fontsearch.captions.markup import Marks
from fontsearch.captions.typesetting.embedding import Subset, subsets
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.wordtimes import onsets
from fontsearch.errors import UsageError
from fontsearch.progress import Reporter

# Browsers size cues at this share of the video's shorter side.
_BROWSER_SIZE = 0.05
_DIRECTIONS = [(1, 0), (0.7, 0.7), (0, 1), (-0.7, 0.7), (-1, 0), (-0.7, -0.7), (0, -1), (0.7, -0.7)]


class WebVtt(Format):
    name, suffix, input_suffixes = "WebVTT", ".vtt", (".vtt", ".webvtt")
    carries_fonts = True
    native, lacks = "vtt", ("styling",)

    def recognises(self, text: str, suffix: str) -> bool:
        return text.startswith("WEBVTT") or suffix == self.suffix

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        return read_webvtt(text, name, reporter)

    def files(self, track: Track) -> Files:
        """The fonts, the style sheet and the track. A track's own STYLE cannot load fonts."""
        out, fonts = track.path, subsets(track.drawn, web=True)
        folder, writer = self.companion_folder(out), _Writer(track, fonts)
        files = {folder / f"{each.family}{each.suffix}": each.data for each in fonts.values()}
        faces = [
            f"/* {credit(face)} */\n@font-face {{\n  font-family: {subset.family};\n"
            f'  src: url("{quote(folder.name)}/{subset.family}{subset.suffix}") format("woff2");\n'
            f"  size-adjust: {face.scale:.1%};\n}}"
            for face, subset in fonts.items()
        ]
        cues = list(writer.blocks())
        look, type_ = writer.look_rules(), writer.font_rules()
        sheet = [OWN_STYLE, *faces, *look, *type_, ""]
        files[out.with_suffix(".css")] = "\n".join(sheet).encode()
        # The source's own styles come after our look, which they change, and before our fonts.
        signature, *kept = writer.opening
        before, after = ("\n".join(["STYLE", OWN_STYLE, *rules]) for rules in (look, type_))
        files[out] = ("\n\n".join([signature, before, *kept, after, *cues]) + "\n").encode()
        return files.items()

    def companions(self, path: Path, most_cues: int) -> list[Path]:
        return [path.with_suffix(".css")]

    def companion_folder(self, path: Path) -> Path:
        return path.with_suffix(".fonts")

    def earlier_companions(self, path: Path) -> list[Path]:
        return [*self.companion_folder(path).glob(f"Caption{'[0-9A-F]' * 8}.woff2")]

    def check(self, track: Track, *, trial: bool) -> None:
        if re.search(r"[\ud800-\udfff]", track.path.name):
            raise UsageError(
                f"{track.path}: is not named in UTF-8, as a web page needs; choose another name"
            )


class _Writer:
    def __init__(self, track: Track, fonts: Mapping[Typeface, Subset]) -> None:
        self._track, self._look, self._fonts = track, track.look, fonts
        header = header_of(track.cues)
        self._own = header.format == WebVtt.native
        kept = header.lines if self._own else []
        self.opening = [block for block in "\n".join(kept).split("\n\n") if block]
        if not kept or not kept[0].startswith("WEBVTT"):
            self.opening.insert(0, "WEBVTT")
        self._colours = Colours(css_of(kept))
        self._classes = {
            face: "font-" + re.sub(r"\W+", "-", name.lower())
            for face, name in style_names(fonts).items()
        }
        self._rules: dict[str, str] = {}

    def blocks(self) -> Iterator[str]:
        drawn, look = self._track.drawn, self._look
        settings = list(map(self._settings, drawn, stacked(drawn, look)))
        places = [
            kept or (cue.cue.top, cue.cue.place)
            for cue, (kept, _) in zip(drawn, settings, strict=True)
        ]
        notes = [
            (cue.start, cue.source[0].get("text", ""))
            for cue in reversed(self._track.cues)
            if self._own and cue.kind == "comment" and cue.source
        ]
        labels = {""}
        for group in together([cue.cue for cue in drawn], places):
            cue = drawn[group[0]].cue
            while notes and notes[-1][0] <= cue.start:
                yield notes.pop()[1]
            label = cue.source[0].get("id", "") if self._own and cue.source else ""
            kept, made = settings[group[0]]
            # The top of a group is its first cue's, and needs no saying if its last cue's does not.
            made = made if settings[group[-1]][1] else ""
            timing = f"{clock(cue.start)} --> {clock(cue.end)} {kept or made}".rstrip()
            rows = [label] * (label not in labels)
            labels.add(label)
            yield "\n".join([*rows, timing, *(self._text(drawn[at]) for at in group)])
        yield from (text for _, text in reversed(notes))

    def _settings(self, cue: SetCue, spot: Spot) -> tuple[str, str]:
        """The settings that the cue came with, and those that put it where it belongs here."""
        look, source = self._look, cue.cue.source
        kept = source[0].get("settings", "") if self._own and source else ""
        kept = kept or vertical_settings(cue.cue)
        (width, height), place = look.dimensions, cue.cue.place
        usual = look.position_of(cue.cue) == "bottom" and look.margin is None and width >= height
        # With no line, the player moves the cue clear of its controls. A line is given by the top
        # of the text, since Chromium ignores `line:90%,end`.
        made = "" if usual and not (spot.moved or place) else f"line:{spot.top / height:.1%}"
        if place:
            made += f" position:{spot.x / width:.1%} align:{place.align}"
        return kept, made

    def _text(self, cue: SetCue) -> str:
        timed = self._own and any("timed" in fields for fields in cue.cue.source)
        words = onsets(cue.cue) if self._look.highlight or timed else []
        stamps, last = {}, round(cue.cue.start, 3)
        for number, word in enumerate(words):
            # Timestamps must rise, and lie inside the cue.
            if last < (time := round(word.time, 3)) < round(cue.cue.end, 3):
                stamps[str(number)], last = f"<{clock(time)}>", time
        lines = []
        for plain, line in zip(cue.cue.lines, pieces_of(cue, words), strict=True):
            text = direction_mark(plain)
            waiting: list[Piece] = []
            for piece in line:
                if stamp := stamps.pop(piece.marks.get("word", ""), ""):
                    text, waiting = text + self._spans(waiting, cue) + stamp, []
                waiting.append(piece)
            lines.append(text + self._spans(waiting, cue))
        text, speaker = "\n".join(lines), cue.cue.speaker
        return f"<v {html.escape(speaker, quote=False)}>{text}</v>" if speaker else text

    def _spans(self, pieces: Sequence[Piece], cue: SetCue) -> str:
        found = ""
        for (face, marks), same in groupby(pieces, key=lambda p: (p.face, _outer(p.marks))):
            text = "".join(tagged(html.escape(p.text, quote=False), p.marks) for p in same)
            inner = [self._classes[face]]
            if (percent := _percent(cue, self._look)) != 100:
                inner.append(self._class(f"size-{percent}", f"font-size: {percent}%"))
            if "strike" in marks:
                inner.append(self._class("strike", "text-decoration: line-through"))
            if (
                edge := outline_of(colour_of(marks, self._look), self._look)
            ) != self._look.outline_rgb:
                inner.append(self._class("light-outline", _ring(edge)))
            inner += ["spoken"] if self._look.highlight else []
            text = f"<c.{'.'.join(inner)}>{text}</c>"
            if "ruby" in marks:
                text = f"<ruby>{text}<rt>{_attribute(marks['ruby'])}</rt></ruby>"
            if outer := self._source_classes(marks, cue.cue.speaker):
                text = f"<c.{'.'.join(outer)}>{text}</c>"
            found += f"<lang {_attribute(marks['lang'])}>{text}</lang>" if "lang" in marks else text
        return found

    def _source_classes(self, marks: Marks, speaker: str | None) -> list[str]:
        """The words' own classes, and one for their colour unless those or the voice give it."""
        classes = re.findall(r"[^\s.<>&]+", marks.get("class", ""))
        given, wanted = self._colours.of(".".join(classes), speaker), colour_of(marks, self._look)
        if wanted != (rgb(given) if given else self._look.fill_rgb):
            named = next((name for name in NAMED_COLOURS if rgb(name) == wanted), None)
            usable = named and rgb(self._colours.of(named, None) or named) == wanted
            name = named if named and usable else f"colour-{code(wanted)[1:]}"
            classes.append(self._class(name, f"color: {code(wanted)}"))
        # Browsers leave WebVTT's own colour classes undefined.
        for name in set(classes) & set(NAMED_COLOURS):
            self._class(name, f"color: {code(rgb(self._colours.of(name, None) or name))}")
        return classes

    def _class(self, name: str, declaration: str) -> str:
        self._rules[name] = f"::cue(.{name}) {{ {declaration}; }}"
        return name

    def look_rules(self) -> list[str]:
        parts = self._colouring(), f"line-height: {LINE:g};", f"{_ring(self._look.outline_rgb)};"
        return ["\n  ".join(["::cue {", *parts]) + "\n}"]

    def _colouring(self) -> str:
        look = self._look
        behind = box_colour(look) if look.box else "transparent"
        return f"color: {code(look.fill_rgb)}; background: {behind};"

    def font_rules(self) -> list[str]:
        """The rules that the source's styles must not undo. Call it after `blocks`."""
        # The font's own name serves where the track is used without the sheet.
        stacks = {
            face: f'{subset.family}, "{plain_name(face)}"' for face, subset in self._fonts.items()
        }
        uses = Counter(cue.face for cue in self._track.drawn)
        quiet = {
            c.face for c in self._track.drawn if c.cue.origin and c.cue.origin.role == "neutral"
        }
        # Firefox ignores rules for classes, and takes each letter from the first font that has it.
        every = sorted(stacks, key=lambda face: (face not in quiet, -uses[face]))
        plain = ", ".join([*(stacks[face] for face in every), "sans-serif"])
        asked = f" color: {code(self._look.fill_rgb)};" if self._look.colour else ""
        asked = f" {self._colouring()}" if self._look.box else asked
        rules = [f"::cue {{ font-family: {plain};{asked} }}"]
        for face, stack in stacks.items():
            rules.append(f"::cue(.{self._classes[face]}) {{ font-family: {stack}, sans-serif; }}")
        if self._look.highlight:
            lit = code(self._look.highlight_on(self._look.fill_rgb))
            rules.append(f"::cue(.spoken:past) {{ color: {lit}; }}")
            # Chromium would grey out the words to come.
            rules.append("::cue(.spoken:future) { color: inherit; }")
        return [*rules, *(rule for _, rule in sorted(self._rules.items()))]


def _ring(colour: Colour) -> str:
    """`::cue` allows no stroke, so the outline is a ring of shadows."""
    shadows = (
        f"{x * OUTLINE:.3f}em {y * OUTLINE:.3f}em 0.02em {code(colour)}" for x, y in _DIRECTIONS
    )
    return f"text-shadow: {', '.join(shadows)}"


def _outer(marks: Marks) -> Marks:
    return {key: value for key, value in marks.items() if key not in ("i", "b", "u", "word")}


def _attribute(text: str) -> str:
    return html.escape(" ".join(text.split()), quote=False)


def _percent(cue: SetCue, look: Look) -> int:
    return max(1, round(100 * cue.zoom * look.pixels / min(look.dimensions) / _BROWSER_SIZE))
