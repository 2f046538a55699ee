"""Tags from glyphs: what a font's letters look like, for any font file."""

VECTOR_SIZE = 48
MODEL_NUMBER = 2
"""Goes up whenever the glyph model is trained again."""
