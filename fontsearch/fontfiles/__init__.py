"""The one place where font files are read, opened, stored and fetched.

Import from the modules: `coverage`, `licences` and `store` are light, while `opening` needs
Pillow, `reading` needs fontTools as well, and `fetch` needs httpx.
"""
