"""Write styled cues in the format that the output's name asks for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fontsearch.captions.cue import Cue, checked, clock, describe
from fontsearch.captions.destination import CARRY_FONTS, FOLDER, TIMING_LIST, VIDEO, Destination
from fontsearch.captions.embedding import subsets
from fontsearch.captions.formats.ass_writer import ass_bytes
from fontsearch.captions.formats.cue_json import json_bytes
from fontsearch.captions.formats.images import Painter
from fontsearch.captions.formats.srt_writer import srt_bytes
from fontsearch.captions.formats.video import write_video
from fontsearch.captions.formats.webvtt_writer import webvtt_files
from fontsearch.captions.layout import SetCue, set_cue, stacked
from fontsearch.captions.look import Look
from fontsearch.captions.media import has_ffmpeg, probe
from fontsearch.captions.reporter import LOGGED, Reporter
from fontsearch.captions.shelf import Shelf
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.coverage import missing
from fontsearch.records import Font
from fontsearch.search import Index


class FontUse(NamedTuple):
    """A font in the output, how many cues it appears in, and the emotions that it stands for."""

    font: Font
    cues: int
    roles: list[str]


def write_cues(
    cues: Sequence[Cue],
    out: str | Path,
    *,
    index: Index | None = None,
    look: Look | None = None,
    media: str | Path | None = None,
    reporter: Reporter = LOGGED,
) -> list[FontUse]:
    """Write cues as they are, and return the fonts used. `media` is the recording they go with.

    Only SRT and JSON can be written from cues that have not been styled.
    """
    destination = Destination(out, [Path(media)] if media else [])
    kind, path, look = destination.kind, destination.path, look or Look()
    cues = [checked(cue, describe(cue, at)) for at, cue in enumerate(cues)]
    cues = [cue for cue in cues if cue.lines]
    if kind == ".srt":
        destination.publish([(path, srt_bytes(cues, look))])
        return []
    recording = probe(Path(media)) if media and kind != ".json" and has_ffmpeg() else None
    if recording and not look.frame:
        look = replace(look, frame=recording.frame)
    if recording and (late := sum(0 < recording.duration <= cue.start for cue in cues)):
        reporter.note(
            f"{media}: ends at {clock(recording.duration)}, before {late} of the {len(cues)} cues "
            "start; check that the subtitles belong to it"
        )
    shelf = Shelf(index or Index.open(), embeddable=kind in CARRY_FONTS)
    drawn = [
        _set(cue, at, shelf, look) for at, cue in enumerate(cues) if cue.font or kind != ".json"
    ]
    _note_missing(drawn, reporter)
    if kind == ".json":
        destination.publish([(path, json_bytes(cues))])
    elif kind == ".ass":
        destination.publish([(path, ass_bytes(drawn, subsets(drawn), look, embed=True))])
    elif kind == ".vtt":
        destination.publish(webvtt_files(path, drawn, subsets(drawn, web=True), look).items())
    elif kind in VIDEO:
        write_video(path, drawn, subsets(drawn), look, recording, reporter.stage("Writing video"))
    elif kind == FOLDER:
        destination.publish(_images(destination, drawn, look, reporter))
    return _uses(drawn)


def _set(cue: Cue, position: int, shelf: Shelf, look: Look) -> SetCue:
    if not cue.font:
        raise UsageError(f"{describe(cue, position)}: has no font; pass the cues to style_cues")
    try:
        face = shelf.of(cue)
    except FontsearchError as error:
        raise FontsearchError(f"{describe(cue, position)}: {error}") from error
    return set_cue(cue, face, shelf, look)


def _images(
    destination: Destination, cues: Sequence[SetCue], look: Look, reporter: Reporter
) -> Iterator[tuple[Path, bytes]]:
    digits = max(4, len(str(len(cues))))
    names = [f"{number:0{digits}}.png" for number in range(1, len(cues) + 1)]
    destination.check_free(destination.path / name for name in [TIMING_LIST, *names])
    yield destination.path / TIMING_LIST, json_bytes([cue.cue for cue in cues], names)
    painter, progress = Painter(look), reporter.stage("Drawing")
    for done, (name, cue) in enumerate(zip(names, stacked(cues, look), strict=True), 1):
        yield destination.path / name, painter.png(cue)
        progress(done, len(cues))


def _note_missing(cues: Sequence[SetCue], reporter: Reporter) -> None:
    lacking = {
        at: characters
        for at, cue in enumerate(cues)
        if (
            characters := "".join(
                missing(run.face.file.characters, run.text)
                for line in cue.lines
                for run in line
                if not run.face.draws(run.text)
            )
        )
    }
    if lacking:
        first = min(lacking)
        characters = " ".join(list(dict.fromkeys("".join(lacking.values())))[:12])
        reporter.note(
            f"{describe(cues[first].cue, first)}: no font at hand draws {characters} "
            f"({len(lacking)} of {len(cues)} cues), so that is left to the player; "
            "add a font that does with: fontsearch index FOLDER"
        )


def _uses(cues: Sequence[SetCue]) -> list[FontUse]:
    fonts: dict[str, Font] = {}
    counts: Counter[str] = Counter()
    roles: dict[str, set[str]] = {}
    for cue in cues:
        used = {run.face.font.id: run.face.font for line in cue.lines for run in line}
        fonts |= used
        counts.update(list(used))
        if (origin := cue.cue.origin) and origin.role and "font" not in origin.typed:
            roles.setdefault(cue.face.font.id, set()).add(origin.role)
    return [
        FontUse(fonts[key], count, sorted(roles.get(key, ())))
        for key, count in counts.most_common()
    ]
