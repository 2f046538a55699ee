"""Manners shared by everything that fetches: who we say we are, and how long we wait."""

import time
from email.utils import parsedate_to_datetime
from importlib.metadata import PackageNotFoundError, version
from urllib.parse import urlsplit

ROBOT_NAME = "fontsearch"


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
