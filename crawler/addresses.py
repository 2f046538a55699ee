"""The shapes of the site's addresses, and the hosts that a crawl may visit."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qs, unquote, urldefrag, urljoin, urlsplit

from w3lib.url import add_or_replace_parameter

from fontsearch.network import is_web_address

START_URL = "https://www.1001fonts.com/most-popular-fonts.html"
_SITE_DOMAINS = ("1001fonts.com", "1001fonts.net")
_FONT_PAGE = re.compile(r"/([^/]+)-font\.html$")


def resolve(base: str, link: str | None) -> str | None:
    """The http(s) address that a link leads to, without its fragment."""
    try:
        url = urldefrag(urljoin(base, link.strip())).url if link else ""
    except ValueError:
        return None
    return url if is_web_address(url) else None


def slug_of(url: str) -> str | None:
    """None unless `url` is a font's page."""
    match = _FONT_PAGE.search(urlsplit(url).path)
    return unquote(match[1]) if match else None


def page_number(url: str) -> int:
    given = parse_qs(urlsplit(url).query).get("page", [""])[0]
    return int(given) if re.fullmatch(r"[0-9]{1,9}", given) else 1


def with_page(url: str, number: int) -> str:
    return add_or_replace_parameter(url, "page", str(number))


class Hosts:
    """The start host and any that the user adds; for the real site, both its domains."""

    def __init__(self, start_url: str, more: Iterable[str] = ()) -> None:
        start = host_of(start_url)
        self._names = {start, *(host_of(host if "//" in host else f"//{host}") for host in more)}
        self._on_site = _is_site(start)

    def allow(self, url: str) -> bool:
        if not is_web_address(url):
            return False
        host = host_of(url)
        return host in self._names or (self._on_site and _is_site(host))


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_site(host: str) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in _SITE_DOMAINS)
