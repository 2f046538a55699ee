import pytest

from crawler.markup import Markup
from crawler.parsing import combined, parse_font, parse_listing
from fontsearch.errors import UsageError
from fontsearch.records import Font
from tests.support.pages import Family, font_page, listing_page, made_up_families, real_families

MARKUP = Markup()
SITE = "https://fonts.example"
PAGE = f"{SITE}/mobile-font-font.html"


def test_a_listing():
    url = f"{SITE}/modern+light-fonts.html"
    listing = parse_listing(listing_page(made_up_families(2), 1, 1217), url, MARKUP)
    assert (listing.next_url, listing.last_page) == (f"{url}?page=2", 1217)
    entry = listing.entries[1]
    assert (entry.id, entry.name, entry.commercial) == ("family-1", "Family 1", False)
    assert entry.url == f"{SITE}/family-1-font.html"
    assert entry.files[0].url == f"{SITE}/download/family-1.zip"
    assert parse_listing(listing_page([], 3, 3), f"{url}?page=3", MARKUP).next_url is None


def test_font_pages_are_known_by_their_address():
    links = ["/a-font.html#license", "//fonts.example/b-font.html", f"{SITE}/c-font-font.html"]
    links += ["/a-font.html", "/tag-fonts.html", "javascript:d-font.html", "http://[/e-font.html"]
    html = "".join(f'<a href="{link}">x</a>' for link in links)
    assert [font.id for font in parse_listing(html, SITE, MARKUP).entries] == ["a", "b", "c-font"]


@pytest.mark.parametrize("generation", ["now", "2019"])
def test_odd_names_and_tags_come_through(generation):
    family = Family(
        "mobile-font", "<Mobile> Font", ["r&b", "80’s", "ひらがな", "hand\u00adwritten"]
    )
    font = parse_font(font_page(family, generation), PAGE, MARKUP)
    assert (font.id, font.name, list(font.tags)) == (family.slug, family.name, family.tags)


def test_real_records_come_through(shared):
    families = real_families(shared)
    for family in families[::40] + [family for family in families if not family.name]:
        url = f"{SITE}/{family.slug}-font.html"
        font = combined(parse_font(font_page(family), url, MARKUP), Font(name="", id=family.slug))
        assert font.name == (" ".join(family.name.split()) or family.slug)
        assert list(font.tags) == [tag for tag in family.tags if tag]


def test_related_fonts_and_navigation_do_not_speak_for_the_font():
    html = """<title>Mobile Font · 1001 Fonts</title><a class="badge--license-no"></a>
    <div class="react-tag-root">
    <li class="tags__list-item"><a>cute</a><button>+3</button></li></div>
    <a href="/download/other.zip"></a><a class="badge--license-yes"></a>
    <a href="/download/font/mobile-font.bold.ttf"></a><a href="/licenses/ffc.html"></a>"""
    font = combined(parse_font(html, PAGE, MARKUP), Font(name=""))
    assert (font.name, list(font.tags)) == ("Mobile", ["cute"])
    assert (font.commercial, font.license) == (False, None)
    assert [file.url for file in font.files] == [f"{SITE}/download/font/mobile-font.bold.ttf"]


@pytest.mark.parametrize("html", ["", "\0", "{}", "<?xml version='1.0' encoding='x'?><a/>"])
def test_what_is_not_a_page_yields_nothing(html):
    assert parse_listing(html, SITE, MARKUP) == ([], None, None)
    assert parse_font(html, PAGE, MARKUP).tags == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[font", "not TOML"),
        ('font.tag = "a"', "font.tag is not a field"),
        ('font.tags = "a::text"', "not a CSS selector"),
        ("font.tags = 3", "not a CSS selector"),
    ],
)
def test_a_wrong_selector_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-16")
    with pytest.raises(UsageError, match=cause):
        Markup(tmp_path / "mine.toml")


def test_an_override_replaces_only_its_field(tmp_path):
    (tmp_path / "mine.toml").write_text('font.tags = "ul\u00a0a"', encoding="utf-8-sig")
    assert Markup(tmp_path / "mine.toml").css == MARKUP.css | {"font.tags": ["ul a"]}
