"""The table of caption formats. Each is a `Format` in a module of its own."""

from collections.abc import Iterable

from fontsearch.captions.formats import ass, cue_json, images, srt, ttml, video, webvtt
from fontsearch.captions.formats.base import Format

# A file is read as the first format that recognises it, or else as SRT, which has no signature.
FORMATS: tuple[Format, ...] = (
    ass.Ass(),
    video.Matroska(),
    video.Mp4(),
    video.QuickTime(),
    cue_json.CueJson(),
    webvtt.WebVtt(),
    ttml.Ttml(),
    SRT := srt.Srt(),
    FOLDER := images.PngFolder(),
)
BY_SUFFIX = {each.suffix: each for each in FORMATS if each.suffix}
READABLE = [each for each in FORMATS if each.input_suffixes]
INPUT_SUFFIXES = [suffix for each in READABLE for suffix in each.input_suffixes]


def either(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} or {last}"


# For help and messages.
INPUT_NAMES = either(each.name for each in READABLE)
WITHOUT_FFMPEG = either(
    each.suffix or each.name for each in FORMATS if each.draws and not each.needs_ffmpeg
)
