"""Find, measure and embed the fonts that cues are set in."""
