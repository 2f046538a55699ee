"""From HTML and its address to what the page says. Nothing here fetches or stores."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace
from parsel import Selector

from fontsearch.fontfiles import licences
from fontsearch.records import Font, FontFile

from .addresses import page_number, resolve, slug_of, with_page
from .markup import Markup

_NAME_SUFFIX = re.compile(r"(^| )Font( Family)?$")
_TITLE = re.compile(r"(.*\bFont( Family)?) · 1001 Fonts")


class Listing(NamedTuple):
    entries: list[Font]
    """What the listing tells of each font: always `id` and `url`, never tags."""
    next_url: str | None
    last_page: int | None


def parse_listing(html: str, url: str, markup: Markup) -> Listing:
    page = Selector(text=html, type="html")
    entries: dict[str, Font] = {}
    for box in markup.find("listing.entry", page):
        for font in _linked_fonts(box, url, markup)[:1]:
            entries.setdefault(font.id, _described(font, box, url, markup))
    if not entries:
        entries = {font.id: font for font in _linked_fonts(page, url, markup)}
    numbers = re.findall(
        r"\d{1,9}", _first_text(markup.find("listing.last", page)).replace(",", "")
    )
    last_page = int(numbers[-1]) if numbers else None
    following = markup.find("listing.next", page)
    next_url = next((link for link in _links(following, url) if link != url), None)
    if next_url is None and (following or page_number(url) < (last_page or 0)):
        next_url = with_page(url, page_number(url) + 1)
    return Listing(list(entries.values()), next_url, last_page)


def parse_font(html: str, url: str, markup: Markup) -> Font:
    """The name is empty if the page has none."""
    page = Selector(text=html, type="html")
    slug = slug_of(url) or ""
    # An item may hold a count or voting buttons beside the link that names the tag.
    items = (item.xpath("a") or [item] for item in markup.find("font.tags", page))
    tags = [tag for links in items if (tag := _first_text(links))]
    return Font(
        name=_NAME_SUFFIX.sub("", _first_text(markup.find("font.name", page)) or _title(page)),
        id=slug,
        url=url,
        tags=dict.fromkeys(tags, 1.0),
        origins=dict.fromkeys(tags, "site"),
        author=_first_text(markup.find("font.author", page)) or None,
        license=_licence(markup.find("font.license", page), url),
        commercial=_commercial("font", page, markup),
        files=[FontFile(url=link) for link in _downloads(page, url, slug, markup)],
    )


def combined(page: Font, entry: Font) -> Font:
    """A font's page, with the gaps filled from its entry in the listing."""
    by_licence = licences.allows_commercial_use(page.license)
    flags = (page.commercial, entry.commercial, by_licence)
    commercial = next((flag for flag in flags if flag is not None), None)
    return replace(
        page,
        id=page.id or entry.id,
        name=page.name or entry.name or entry.id,
        author=entry.author or page.author,
        commercial=commercial,
        # A link that contradicts the badge is the site's navigation, not this font's licence.
        license=page.license if by_licence in (None, commercial) else None,
        files=page.files or entry.files,
    )


def _linked_fonts(within: Selector, url: str, markup: Markup) -> list[Font]:
    links = _links(markup.find("listing.link", within), url)
    return [Font(name="", id=slug, url=link) for link in links if (slug := slug_of(link))]


def _described(font: Font, box: Selector, url: str, markup: Markup) -> Font:
    titles = markup.find("listing.name", box)
    name = titles[0].xpath("(.//text()[normalize-space()])[1]").get("") if titles else ""
    author = _first_text(markup.find("listing.author", box))
    return replace(
        font,
        name=" ".join(name.split()),
        author=author or None,
        commercial=_commercial("listing", box, markup),
        files=[FontFile(url=link) for link in _links(markup.find("listing.zip", box), url)[:1]],
    )


def _commercial(kind: str, within: Selector, markup: Markup) -> bool | None:
    yes, no = (markup.find(f"{kind}.{field}", within) for field in ("commercial", "personal"))
    if yes and no:
        # Related fonts further down have badges too, and the font's own comes first.
        badges = (yes[0].root, no[0].root)
        return next(node for node in within.root.iter() if node in badges) is badges[0]
    return bool(yes) if yes or no else None


def _licence(anchors: list[Selector], url: str) -> str | None:
    named = {link: anchor for anchor in anchors for link in _links([anchor], url)}
    if len(named) != 1:
        return None
    [(link, anchor)] = named.items()
    own = {"ffc": licences.SITE_COMMERCIAL, "ffp": licences.SITE_PERSONAL}
    stem = PurePosixPath(urlsplit(link).path).stem
    return own.get(stem) or licences.recognise(_first_text([anchor])) or link


def _downloads(page: Selector, url: str, slug: str, markup: Markup) -> list[str]:
    def is_own(link: str) -> bool:
        return unquote(PurePosixPath(urlsplit(link).path).name).startswith(f"{slug}.")

    if buttons := _links(markup.find("font.zip", page), url):
        return [next(filter(is_own, buttons), buttons[0])]
    own = list(filter(is_own, _links(markup.find("font.files", page), url)))
    return [link for link in own if urlsplit(link).path.endswith(".zip")][:1] or own


def _title(page: Selector) -> str:
    match = _TITLE.fullmatch(_first_text(list(page.xpath("/html/head/title"))))
    return match[1] if match else ""


def _links(elements: list[Selector], base: str) -> list[str]:
    """The distinct addresses that the elements, or the links inside them, lead to."""
    written = (node.get("href") for element in elements for node in element.root.iter("a", "link"))
    return list(dict.fromkeys(url for link in written if (url := resolve(base, link))))


def _first_text(elements: list[Selector]) -> str:
    texts = (" ".join("".join(element.root.itertext()).split()) for element in elements)
    return next(filter(None, texts), "")
