"""Measure a font's letters: proportions, contrast, and the forms of a, g, the dot and zero."""

import numpy as np
from PIL import Image

from fontsearch.glyphs.letters import ABSENT, Letter, Letters, Values, trimmed

GRID = 10
"""A letter's form is its ink in this many rows and columns."""
MOST_STROKES = 5
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False, dtype=np.float32)
_ALONG = np.linspace(0, 1.4, 96, dtype=np.float32)
_UP, _RIGHT = (np.outer(part(_ANGLES), _ALONG) for part in (np.sin, np.cos))
_SHEARS = np.linspace(-0.2, 0.7, 19)


def measure(letters: Letters, japanese: bool) -> dict[str, Values]:
    """Numbers by feature. None depends on the font's size, and slant is taken out of the rest.

    A Japanese font's slant, weight and width are those of its Japanese letters.
    """
    body = "時のあな" if japanese else "HOno"
    stem = next((letters[c] for c in body[0] + "Hn" if letters[c].top), letters["l"])
    slant = _slant(stem.ink)
    upright = {c: _upright(letters[c], slant) for c in "agi0"}
    # A font of one case, or of kana alone, still has a weight, a width and a contrast.
    for c in {*body, *"Oo"}:
        choices = (letters[each] for each in c + c.swapcase() + body)
        upright[c] = _upright(next((each for each in choices if each is not ABSENT), ABSENT), slant)
    capital = max(letters["H"].top, letters["T"].top, letters["d"].top / 2, 1)
    small = max(min(letters["x"].top, letters["z"].top), capital / 5)
    size = max(len(letters["あ"].ink) if japanese else capital, len(letters[body[3]].ink))
    shapes = [upright[c].ink for c in body]
    rays = {c: _rays(upright[c].ink) for c in "oO0"}
    g = upright["g"]
    features = {
        "slant": [slant, japanese],
        "weight": [*(ink.mean() for ink in shapes), *(_stroke(ink, size) for ink in shapes)],
        "width": [np.log(ink.shape[1] / size + 0.1) for ink in shapes],
        "x-height": [min(small / capital, 1.1)],
        "extenders": np.clip([letters["d"].top / small, -letters["p"].bottom / small], 0, 3),
        "contrast": np.concatenate([_contrast(upright[c].ink, rays[c]) for c in "oO"]),
        "figures": np.clip(
            [
                *(letters[c].top / capital for c in "016"),
                *(letters[c].bottom / capital for c in "39"),
            ],
            -1,
            1.2,
        ),
        "a": _form(upright["a"]),
        "g": np.concatenate([_form(g), _form(trimmed(g.ink[max(round(g.top), 0) :], 0))]),
        "dot": _dot(upright["i"].ink),
        "zero": _zero(rays["0"], rays["O"]),
    }
    return {name: np.asarray(values, np.float32) for name, values in features.items()}


def _slant(ink: Values) -> float:
    """The shear that stacks the most ink in the fewest columns."""
    step = max(ink.shape) // 256 + 1  # A letter may be many ems high.
    rows, columns = np.nonzero(ink[:: 2 * step, ::step] > 0.3)
    if not len(rows):
        return 0.0
    moved = (columns + 2 * rows * _SHEARS[:, None] + len(ink) + 0.5).astype(int)
    return round(float(_SHEARS[np.argmax([np.square(np.bincount(m)).sum() for m in moved])]), 2)


def _upright(letter: Letter, slant: float) -> Letter:
    if not slant:
        return letter
    height, width = letter.ink.shape
    room = int(abs(slant) * height) + 1
    sheared = Image.fromarray(letter.ink).transform(
        (width + 2 * room, height),
        Image.Transform.AFFINE,
        (1, -slant, slant * height / 2 - room, 0, 1, 0),
        Image.Resampling.BILINEAR,
    )
    return trimmed(np.asarray(sheared), letter.top)


def _stroke(ink: Values, size: float) -> float:
    """The log of the mean stroke's thickness: the area of ink over half its outline."""
    edges = np.abs(ink[1:] - ink[:-1]).sum() + np.abs(ink[:, 1:] - ink[:, :-1]).sum()
    return float(np.log(2 * ink.sum() / (edges + sum(ink.shape)) / size + 0.005))


def _rays(ink: Values) -> Values:
    """The ink along rays from the middle, a row for each angle, anticlockwise from the right."""
    height, width = ink.shape
    rows, columns = (height / 2 * (1 - _UP)).astype(int), (width / 2 * (1 + _RIGHT)).astype(int)
    inside = (np.abs(_UP) < 1) & (np.abs(_RIGHT) < 1)
    rays: Values = ink.take(rows * width + columns, mode="clip") * inside
    return rays


def _contrast(ink: Values, rays: Values) -> Values:
    """Of the stroke around an O: thickest against thinnest, sides against top, and the lean of
    the thin part. Then how far these can be trusted: gaps, and strokes crossed by a ray.
    """
    height, width = ink.shape
    steps = np.hypot(height * np.sin(_ANGLES), width * np.cos(_ANGLES)) / 2 * _ALONG[1]
    around = rays.sum(1) * steps
    logs = np.log(around.reshape(2, -1).mean(0) + 0.3)
    turn = 2 * _ANGLES[: len(logs)]
    sides, lean = logs @ np.cos(turn) / 3, logs @ np.sin(turn) / 3
    tilt = lean / (np.hypot(sides, lean) + 0.15)
    inked = rays > 0.15
    crossings = min((inked[:, 1:] > inked[:, :-1]).sum(1).mean(), 3)
    gaps = float((around < 0.1).any())
    return np.array([logs.max() - logs.min(), sides, lean, tilt, gaps, crossings])


def _form(letter: Letter) -> Values:
    """A small picture, and how many strokes the lines down its middle cross."""
    grid, width = letter.resized(GRID, GRID), letter.ink.shape[1]
    middle = letter.ink[:, width * 2 // 5 : width * 3 // 5 + 1] > 0.25
    crossings = (middle[1:] > middle[:-1]).sum(0) + middle[0]
    counts = np.bincount(np.minimum(crossings, MOST_STROKES), minlength=MOST_STROKES + 1)
    return np.concatenate([(grid / max(grid.max(), 0.1)).ravel(), counts / len(crossings)])


def _dot(ink: Values) -> Values:
    """The i's dot: whether there is one, how it fills its box, its size, and a small picture."""
    gaps = (ink.max(1) < 0.3).nonzero()[0]
    dot = trimmed(ink[: gaps[0] if len(gaps) else 0], 0)
    # Measured against the widest and tallest runs, so that blurred edges count for nothing.
    width, height = (max(dot.ink.sum(axis).max(), 0.1) for axis in (1, 0))
    fill = min(dot.ink.sum() / (width * height), 1.1)
    shape = [bool(len(gaps)), fill, abs(fill - np.pi / 4), abs(np.log(height / width))]
    return np.array(
        [*shape, height / len(ink), min(len(gaps) / len(ink), 1), *dot.resized(5, 5).flat]
    )


def _zero(rays: Values, letter_o: Values) -> Values:
    """The ink in its middle beyond an O's, and whether that ink reaches the ring."""
    middle, plain = rays[:, :5].mean(), letter_o[:, :5].mean()
    marked = max(rays[:, :12].max(1).mean() - letter_o[:, :12].max(1).mean(), 0)
    # A thin slash may fall between two rays, so each ray takes its neighbour's ink too.
    joined = np.maximum(rays, np.roll(rays, 1, 0))[:, 4:48].min(1).max()
    return np.array([middle, plain, marked, joined, marked * joined, marked * (1 - joined)])
