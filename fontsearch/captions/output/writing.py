"""Write styled cues in the format that the output's name asks for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fontsearch.captions.cue import Cue, checked, clock, describe, header_of, unfolded
from fontsearch.captions.formats.base import Format, Track
from fontsearch.captions.formats.losses import losses
from fontsearch.captions.formats.stacking import readable
from fontsearch.captions.look import Look
from fontsearch.captions.media import has_ffmpeg, probe
from fontsearch.captions.output.destination import Destination
from fontsearch.captions.typesetting.layout import SetCue, set_cue
from fontsearch.captions.typesetting.missing import check_drawn
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.progress import LOGGED, Reporter
from fontsearch.records import Font
from fontsearch.search import Index
from fontsearch.textfiles import require_file


class FontUse(NamedTuple):
    """A font in the output, how many cues it appears in, and the emotions that it stands for."""

    font: Font
    cues: int
    roles: list[str]


class Written(NamedTuple):
    fonts: list[FontUse]
    lost: list[str]
    """What the format could not hold, and how many, in phrases such as "2 comments"."""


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
    if media and destination.format.draws and has_ffmpeg():
        recording = probe(require_file(Path(media)))
        look = replace(look, frame=look.frame or recording.frame)
    track = Track(destination.path, look.for_cues(cues), recording, reporter)
    destination.check_format(track, trial=False)
    written = write_to(destination, track._replace(cues=cues), index)
    if written.lost:
        reporter.note(f"{out}: {destination.format.name} cannot hold {', '.join(written.lost)}")
    return written.fonts


def write_to(destination: Destination, track: Track, index: Index | None) -> Written:
    """`write_cues`, for a destination that has been checked."""
    track, recording = typeset(track, destination.format, index), track.media
    if recording and (late := sum(0 < recording.duration <= cue.start for cue in track.cues)):
        track.reporter.note(
            f"{recording.path}: ends at {clock(recording.duration)}, before {late} of the "
            f"{len(track.cues)} cues start; check that the subtitles belong to it"
        )
    destination.write(track)
    return Written(_uses(track.drawn), losses(track.cues, track.look, destination.format))


def typeset(track: Track, format: Format, index: Index | None) -> Track:
    """The track with its cues checked, and laid out as far as the format needs."""
    cues = [checked(cue, describe(cue, at)) for at, cue in enumerate(track.cues)]
    cues, drawn = unfolded([cue for cue in cues if not cue.is_empty]), []
    track = track._replace(look=track.look.for_cues(cues))
    if format.styled:
        pool = FontPool(index or Index.open(), embeddable=format.carries_fonts)
        spoken = ((at, cue) for at, cue in enumerate(cues) if cue.is_dialogue)
        faces = {id(c): pool.required(c, at) for at, c in spoken if c.font or format.draws}
        # Signs and songs that cannot pass through are shown as text, in the commonest font.
        passing = format.keeps(header_of(cues))
        shown = readable(cue for cue in cues if cue.is_dialogue or not (passing and cue.source))
        common = next((face for face, _ in Counter(faces.values()).most_common(1)), None)
        drawn = [
            set_cue(cue, faces.get(id(cue)) or common or pool.fallback("a"), pool, track.look)
            for cue in shown
            if id(cue) in faces or format.draws
        ]
        check_drawn(drawn, track.reporter, pictures=format.is_pictures)
    return track._replace(cues=cues, drawn=drawn)


def _uses(cues: Sequence[SetCue]) -> list[FontUse]:
    fonts: dict[str, Font] = {}
    counts: Counter[str] = Counter()
    roles: defaultdict[str, set[str]] = defaultdict(set)
    for cue in cues:
        used = {run.face.font.id: run.face.font for line in cue.lines for run in line}
        fonts |= used
        counts.update(list(used))
        if (origin := cue.cue.origin) and origin.role and "font" not in origin.typed:
            roles[cue.face.font.id].add(origin.role)
    return [FontUse(fonts[key], count, sorted(roles[key])) for key, count in counts.most_common()]
