"""Take the manual's two pictures of burned captions. Needs ffmpeg, and scikit-learn's photograph.

python -m benchmarks.caption_pictures docs/images
"""

import argparse
import subprocess
from collections.abc import Sequence
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import fontsearch
from fontsearch.captions import Cue, Look, write_cues
from fontsearch.indexing.sourcefiles import CATALOGUE

# No emotion is given: each is judged from the words.
STRIP = (
    *("The ferry leaves at ten.", "What a wonderful day!"),
    *("Get your hands off my bag!", "I miss her so much."),
    *("船は十時に出ます。", "やった、最高に嬉しい！"),
    *("ふざけるな、許さないぞ！", "もう会えないなんて、悲しい。"),
)
_SECONDS, _GUTTER = 3, 4


def burned(
    lines: Sequence[str], crop: str, look: Look, fonts: dict[str, str] | None = None
) -> list[Image.Image]:
    """A frame from the middle of each line, burned over a `crop` of the photograph."""

    def ffmpeg(*arguments: object) -> bytes:
        return subprocess.check_output(["ffmpeg", "-v", "error", *map(str, arguments)])

    photograph = files("sklearn.datasets.images") / "china.jpg"
    starts = range(0, _SECONDS * len(lines), _SECONDS)
    with TemporaryDirectory() as folder:
        srt, clip, out = (Path(folder, name) for name in ("lines.srt", "clip.mp4", "out.mp4"))
        timed = zip(starts, lines, strict=True)
        write_cues([Cue(start=at, end=at + _SECONDS, lines=[line]) for at, line in timed], srt)
        still = "-loop", 1, "-r", 10, "-t", starts.stop, "-i", photograph
        ffmpeg(*still, "-vf", f"crop={crop}", "-crf", 10, clip)
        fontsearch.caption(
            srt, out, audio=clip, listen=False, look=look, fonts=fonts, index=CATALOGUE
        )
        one = "-frames:v", 1, "-c:v", "png", "-f", "image2pipe", "-"
        middles = (start + _SECONDS / 2 for start in starts)
        return [Image.open(BytesIO(ffmpeg("-ss", at, "-i", out, *one))) for at in middles]


def tiled(frames: Sequence[Image.Image], columns: int, size: tuple[int, int]) -> Image.Image:
    across, down = (side + _GUTTER for side in size)
    rows = len(frames) // columns
    sheet = Image.new("RGB", (columns * across - _GUTTER, rows * down - _GUTTER), "white")
    for number, frame in enumerate(frames):
        sheet.paste(frame.resize(size), (number % columns * across, number // columns * down))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    strip = burned(STRIP, "400:200:240:120", Look(frame=(800, 400), size=50))
    tiled(strip, 4, (400, 200)).quantize().save(folder / "captions.png", optimize=True)
    crop, frame = "234:416:250:0", (1080, 1920)
    heavy = Look(frame=frame, highlight=True, size=120)
    shorts = burned(["The lake is just below us."], crop, heavy, {"neutral": "Lilita One"})
    boxed = Look(frame=frame, highlight=True, box=True)
    shorts += burned(["Then you follow the shore home."], crop, boxed)
    tiled(shorts, 2, (270, 480)).save(folder / "shorts.jpg", quality=88)


if __name__ == "__main__":
    main()
