"""From tables and font files to an index.

`build.build_index` writes a self-contained folder, and `library.add_sources` adds to the user's
library. Searching needs few of these modules, so nothing is imported here.
"""
