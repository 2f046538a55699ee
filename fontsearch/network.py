"""What all HTTP clients here share: the user agent, and when to try again."""

import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from importlib.metadata import PackageNotFoundError, version
from typing import TypeVar
from urllib.parse import urlsplit

ROBOT_NAME = "fontsearch"
_FIRST_WAIT = 0.5

_Result = TypeVar("_Result")


class TransientError(Exception):
    """A failure that may pass. `header` is the answer's Retry-After."""

    def __init__(self, cause: str, header: str | None = None) -> None:
        super().__init__(cause)
        self.wait = retry_after(header) or 0


def retry(attempt: Callable[[int], _Result], tries: int, longest_wait: float) -> _Result:
    """Call `attempt` with 1, 2, ... while it raises `TransientError`, waiting longer each time."""
    for number in range(1, tries):
        try:
            return attempt(number)
        except TransientError as error:
            if (wait := max(error.wait, _FIRST_WAIT * 2 ** (number - 1))) > longest_wait:
                raise
        time.sleep(wait)
    return attempt(tries)


def user_agent() -> str:
    try:
        release = version("fontsearch-toolkit")
    except PackageNotFoundError:  # A checkout that was never installed.
        release = "0"
    return f"{ROBOT_NAME}/{release} (a robot that collects fonts and their tags for search)"


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for, given as a number or as a date."""
    header = (header or "").strip()
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    try:
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
