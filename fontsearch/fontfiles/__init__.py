"""The one place where font files are read, opened, stored and fetched.

Import from the modules: `coverage`, `licences` and `hashed` are light, while `opening` needs
Pillow, `reading` needs fontTools as well, and `fetch` needs httpx.
"""
