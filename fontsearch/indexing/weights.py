"""The default ranking's fitted numbers. `training.briefs.fit` writes them."""

from functools import cache

import msgspec

from fontsearch.storage import bundled

PATH = bundled("ranking.json")


class Weights(msgspec.Struct):
    evidence: dict[str, float]
    """What each piece of evidence adds to the logarithm of a font's harmony."""
    label_share: float
    """How far a labelled family's themes follow the labels, and not the glyph model."""
    floor: float
    """Added to a tag's weight before its logarithm, so that a missing tag is not fatal."""
    kindred: float
    """The most that a tag earns by merely tending to go with those asked for."""
    enough_feeling: float
    """The weight for an emotion past which more of it counts for little."""
    meaning_power: float
    """A site's tag is as relevant as its cosine to a word, to this power."""
    reading_share: float
    """How much a site's tag counts when it matches the brief's reading and not its words."""
    phrase_share: float
    """How much the phrase counts among a site's tags, beside an emotion."""
    site_refusal: float
    """The share of its score that a font loses for a site's tag that was refused."""
    site_harmony: float
    """The harmony of a font with only a site's tags, among fonts whose letters were seen."""
    near_copy: float
    """The cosine between glyph vectors from which two fonts are taken for one design."""
    typical: list[float]
    """Each word's mean weight in the catalogue."""
    spread: list[float]
    """Each scale's standard deviation there."""
    valence: list[float]
    """How pleasant each word is, from -1 to 1."""
    ridge: float
    """The penalty when a brief's words are regressed on the scales."""


@cache
def fitted() -> Weights:
    return msgspec.json.decode(PATH.read_bytes(), type=Weights)
