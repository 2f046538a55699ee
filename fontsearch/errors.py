"""The exceptions fontsearch raises. Each message names the input, the cause and the remedy."""


class FontsearchError(Exception):
    """The work failed."""

    exit_code = 1


class UsageError(FontsearchError, ValueError):
    """The call was wrong."""

    exit_code = 2


class NoFontsError(FontsearchError):
    """The input was read, but no font in it can be searched."""


class MissingExtraError(FontsearchError):
    """A feature needs packages that the plain install leaves out."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra; "
            f'in a checkout of fontsearch, run: pip install ".[{extra}]"'
        )
