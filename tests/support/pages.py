"""Reconstructions of the pages of 1001 Fonts.

They are built from fragments and selectors that others published. No whole page has been seen.
"""

import json
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

# Navigation links have the same shape as tag links, and both licences are linked from every page.
_NAVIGATION = "".join(
    f'<li class="nav-item"><a href="/{kind}-{look}-fonts.html">{kind} {look}</a></li>'
    for kind in ("serif", "sans", "script", "display", "retro", "holiday")
    for look in ("bold", "light", "italic", "wide", "narrow", "outline", "rough", "round")
)
_FOOTER = '<a href="/licenses/ffc.html">FFC</a> <a href="/licenses/ffp.html">FFP</a>'


@dataclass
class Family:
    slug: str
    name: str
    tags: list = field(default_factory=list)
    author: str = "Example Foundry"
    commercial: bool = True


def made_up_families(count):
    moods = [
        *("happy cheerful playful", "horror scary creepy", "elegant graceful romantic"),
        *("grunge dirty rough", "sad lonely gloomy", "futuristic robot space"),
    ]
    return [
        Family(
            f"family-{n}", f"Family {n}", [*moods[n % 6].split(), "display"], commercial=n % 2 == 0
        )
        for n in range(count)
    ]


def real_families(data_folder):
    """The 9,932 names and tags of 2019. The authors and licences are placeholders."""
    rows = json.loads((data_folder / "font-tags" / "1001fonts-2019.json").read_bytes())
    return [
        Family(
            row["subFamilies"][0]["download"].rsplit("/", 1)[1].split(".")[0],
            row["name"],
            row["tags"],
            commercial=number % 3 > 0,
        )
        for number, row in enumerate(rows)
    ]


def listing_page(families, page, last, generation="now", files=""):
    """`files` is the origin that download links point to; empty for the site's own."""
    if generation == "now":
        entries = "".join(_entry(family, files) for family in families)
        body = f'<ul id="typeface-browsing-list">{entries}</ul>'
    else:
        body = "".join(
            f'<div><a href="{family.slug}-font.html">{escape(family.name)}</a></div>'
            for family in families
        )
    following = (
        f'<li class="next"><a href="?page={page + 1}">Next</a></li>'
        if page < last
        else '<li class="next disabled"><span>Next</span></li>'
    )
    end = f'<li class="end-page"><a href="?page={last}">{last:,}</a></li>'
    return _page("Free Fonts", f'{body}<ul class="pagination">{end}{following}</ul>')


def font_page(family, generation="now", files=""):
    name = escape(family.name)
    links = [
        f'<a href="/{quote(tag.replace(" ", "-"))}-fonts.html">{escape(tag)}</a>'
        for tag in family.tags
    ]
    licence = f'<a href="/licenses/{"ffc" if family.commercial else "ffp"}.html">Licence</a>'
    archive = f"{files}/download/{family.slug}.zip"
    if generation == "now":
        tags = "".join(f'<li class="tags__list-item">{link}</li>' for link in links)
        badge = "yes" if family.commercial else "no"
        body = (
            f'<h1 class="font-name">{name} Font</h1>{_author(family)}'
            f'<a class="badge badge--license-{badge}" href="#license">Licence</a>'
            f'<a class="btn btn-download" href="{archive}">Download</a>'
            f'<div class="react-tag-root"><ul class="tags__list">{tags}</ul></div>'
        )
    else:
        tags = "".join(f"<li>{link}</li>" for link in links)
        body = (
            f'<div id="headlineInfo"><h1>{name} Font Family</h1>{_author(family)}</div>'
            f'<em><ul class="tags">{tags}</ul></em><a href="{archive}">Download</a>'
        )
    return _page(f"{name} Font", f'{body}<section id="license">{licence}</section>')


def _entry(family, files):
    page = f"/{family.slug}-font.html"
    return (
        f'<li class="font-list-item"><span class="font-title">{escape(family.name)} '
        f"{_author(family)}</span>"
        f'<a class="license-{"yes" if family.commercial else "no"}" href="{page}#license"></a>'
        f'<a class="btn btn-success" href="{files}/download/{family.slug}.zip">Download</a>'
        f'<a class="preview-link" href="{page}"><img alt="" src="/preview.png"></a></li>'
    )


def _author(family):
    return f'<a rel="author" href="/users/example/">{escape(family.author)}</a>'


def _page(title, body):
    return (
        "<!DOCTYPE html><!-- A reconstruction for tests, not a copy of the real site. -->"
        f'<html><head><meta charset="utf-8"><title>{title} · 1001 Fonts</title></head>'
        f"<body><nav><ul>{_NAVIGATION}</ul></nav><main>{body}</main>"
        f"<footer>{_FOOTER}</footer></body></html>"
    )
