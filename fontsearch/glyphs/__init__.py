"""Tags from glyphs: what a font's letters look like, for any font file."""

VECTOR_SIZE = 48
