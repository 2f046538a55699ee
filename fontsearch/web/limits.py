"""How much a request may hold. docs/web.md lists these."""

from fontsearch.textfiles import MEGABYTE

MOST_RESULTS = 200
LONGEST_QUERY = 60_000
"""In bytes after the `?`. The library limits each text within it."""
LONGEST_NAME = 300
LARGEST_BODY = 8 * MEGABYTE
LARGEST_RECORDING = 1024 * MEGABYTE
MOST_CUES = 5000
MOST_CUE_CHARACTERS = 500_000
MOST_PICKS = 100
CACHE_SIZE = 300 * MEGABYTE
FETCHES_AT_ONCE = 3
FETCH_SECONDS = 120.0

RECORDING_PATH = "/api/captions/listen"
