"""One module for each format that cues are read from or written to."""
