"""Write styled cues in the format that the output's name asks for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fontsearch.captions.cue import Cue, checked, clock, describe
from fontsearch.captions.formats.ass_writer import ass_bytes
from fontsearch.captions.formats.cue_json import json_bytes
from fontsearch.captions.formats.images import Painter
from fontsearch.captions.formats.srt_writer import srt_bytes
from fontsearch.captions.formats.video import check_video, write_video
from fontsearch.captions.formats.webvtt_writer import webvtt_files
from fontsearch.captions.input.subtitles import require_file
from fontsearch.captions.look import Look
from fontsearch.captions.media import Media, has_ffmpeg, probe
from fontsearch.captions.output.destination import (
    CARRY_FONTS,
    FOLDER,
    TIMING_LIST,
    VIDEO,
    Destination,
    image_names,
)
from fontsearch.captions.typesetting.embedding import subsets
from fontsearch.captions.typesetting.layout import SetCue, set_cue, stacked
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.coverage import missing
from fontsearch.progress import LOGGED, Reporter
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
    overwrite: bool = False,
    reporter: Reporter = LOGGED,
) -> list[FontUse]:
    """Write cues as they are, and return the fonts used. `media` is the recording they go with.

    Only SRT and JSON can be written from cues that have not been styled. A file that a person made
    or edited is replaced only with `overwrite`.
    """
    # Any cue may have been edited on its way here, and this file may be the only copy.
    destination = Destination(
        out,
        [Path(media)] if media else [],
        most_cues=len(cues),
        overwrite=overwrite,
        source="write_cues",
        corrected=True,
    )
    look, recording = look or Look(), None
    if media and destination.kind not in (".srt", ".json") and has_ffmpeg():
        recording = probe(require_file(Path(media)))
        look = replace(look, frame=look.frame or recording.frame)
    if destination.kind in VIDEO:
        check_video(destination, look, recording, trial=False)
    return write_to(destination, cues, index, look, recording, reporter)


def write_to(
    destination: Destination,
    cues: Sequence[Cue],
    index: Index | None,
    look: Look,
    recording: Media | None,
    reporter: Reporter,
) -> list[FontUse]:
    """`write_cues`, for a destination that has been checked."""
    cues, drawn = _prepared(cues, destination.kind, index, look, reporter)
    if recording and (late := sum(0 < recording.duration <= cue.start for cue in cues)):
        reporter.note(
            f"{recording.path}: ends at {clock(recording.duration)}, before {late} of the "
            f"{len(cues)} cues start; check that the subtitles belong to it"
        )
    if destination.kind in VIDEO:
        progress = reporter.stage("Writing video")
        write_video(destination, drawn, subsets(drawn), look, recording, progress)
    elif destination.kind == FOLDER:
        destination.publish(_images(destination.path, drawn, look, reporter))
    else:
        destination.publish(_text_files(destination.path, cues, drawn, look).items())
    return _uses(drawn)


def cue_files(
    cues: Sequence[Cue], name: str, index: Index, look: Look, reporter: Reporter
) -> dict[Path, bytes]:
    """The files of an ASS, WebVTT, SRT or JSON output called `name`, without writing them."""
    path = Path(name)
    return _text_files(path, *_prepared(cues, path.suffix, index, look, reporter), look)


def _prepared(
    cues: Sequence[Cue], kind: str, index: Index | None, look: Look, reporter: Reporter
) -> tuple[list[Cue], list[SetCue]]:
    cues = [checked(cue, describe(cue, at)) for at, cue in enumerate(cues)]
    cues = [cue for cue in cues if cue.lines]
    if kind == ".srt":
        return cues, []
    pool = FontPool(index or Index.open(), embeddable=kind in CARRY_FONTS)
    drawn = [
        _set(cue, at, pool, look) for at, cue in enumerate(cues) if cue.font or kind != ".json"
    ]
    _note_missing(drawn, reporter)
    return cues, drawn


def _text_files(
    path: Path, cues: Sequence[Cue], drawn: Sequence[SetCue], look: Look
) -> dict[Path, bytes]:
    match path.suffix.lower():
        case ".srt":
            return {path: srt_bytes(cues, look)}
        case ".json":
            return {path: json_bytes(cues)}
        case ".ass":
            return {path: ass_bytes(drawn, subsets(drawn), look, embed=True)}
        case _:
            return webvtt_files(path, drawn, subsets(drawn, web=True), look)


def _set(cue: Cue, position: int, pool: FontPool, look: Look) -> SetCue:
    if not cue.font:
        raise UsageError(f"{describe(cue, position)}: has no font; pass the cues to style_cues")
    try:
        face = pool.of(cue)
    except FontsearchError as error:
        raise FontsearchError(f"{describe(cue, position)}: {error}") from error
    return set_cue(cue, face, pool, look)


def _images(
    folder: Path, cues: Sequence[SetCue], look: Look, reporter: Reporter
) -> Iterator[tuple[Path, bytes]]:
    names = image_names(len(cues))
    yield folder / TIMING_LIST, json_bytes([cue.cue for cue in cues], names)
    painter, progress = Painter(look), reporter.stage("Drawing")
    for done, (name, cue) in enumerate(zip(names, stacked(cues, look), strict=True), 1):
        yield folder / name, painter.png(cue)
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
