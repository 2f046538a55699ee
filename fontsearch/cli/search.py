"""The commands that read an index: query, similar, tags and show."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fontsearch.cli.console import note, print_json, print_table
from fontsearch.cli.options import Encoding, IndexOption, Json, Overwrite, open_index, with_filters
from fontsearch.cli.reporter import TerminalReporter
from fontsearch.fontfiles.previews import is_preview
from fontsearch.search.filters import NO_FILTERS, Filters
from fontsearch.search.queries import TEXT_LIMIT, check_length, normalised, too_long
from fontsearch.textfiles import decode

if TYPE_CHECKING:
    from fontsearch.records import Font
    from fontsearch.search import Hit
    from fontsearch.search.narrowing import Narrowing

commands = typer.Typer()

_PREVIEW = "a cut-down copy that comes with fontsearch; `fontsearch download` fetches the family"

Top = Annotated[int, typer.Option(metavar="N", help="How many to list.")]
Preview = Annotated[
    Path | None, typer.Option(metavar="FILE.png", help="Draw the results, in --text.")
]


@commands.command()
@with_filters
def query(
    emotion: Annotated[
        list[str] | None, typer.Option(help="Words with weights: happy=0.7,sad=0.3")
    ] = None,
    phrase: Annotated[
        str | None, typer.Option(help="A subject or a brief. - reads it from standard input.")
    ] = None,
    top: Top = 10,
    method: Annotated[str, typer.Option(metavar="default|paper", help="How to score.")] = "default",
    filters: Filters = NO_FILTERS,
    preview: Preview = None,
    overwrite: Overwrite = False,
    download: Annotated[
        bool, typer.Option("--download", help="Fetch the results into the library.")
    ] = False,
    index: IndexOption = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Find fonts by emotion and phrase. Filters alone list fonts, best known first."""
    _check_preview(preview, top, overwrite)
    shares = normalised(",".join(emotion) if emotion else None)
    phrase = _piped(encoding) if phrase == "-" else phrase
    opened = open_index(index)
    narrowing = opened.narrowing(filters)
    loosened = narrowing.loosen(filters) if narrowing else filters
    hits = opened.search(shares, phrase, top, method, loosened)
    fetched = not download or _download(hits)
    reading = opened.read(phrase or "", method, bool(shares))
    if method == "paper" and index is None and len(hits) < top and (shares or phrase):
        note("the paper's method ranks only fonts with a site's or a table's tags, if any has them")
    parts = [word if share == 1 else f"{word} {share:.0%}" for word, share in shares.items()]
    title = " · ".join([*parts, *[f"“{phrase}”"] * bool(phrase)]) or _described(filters)
    _present(hits, json, filters, narrowing, {"reading": reading})
    if str(reading):
        note(f"read as: {reading}")
    if reading.unknown:
        note(f"unknown words, ignored: {', '.join(reading.unknown)}")
    _draw(hits, preview, title, filters, overwrite, scripts=reading.scripts)
    if not fetched:
        raise typer.Exit(1)


@commands.command()
@with_filters
def similar(
    font: Annotated[str, typer.Argument(metavar="FONT", help="A name, an id or a font file.")],
    top: Top = 10,
    filters: Filters = NO_FILTERS,
    preview: Preview = None,
    overwrite: Overwrite = False,
    index: IndexOption = None,
    json: Json = False,
) -> None:
    """Find the fonts most like a font."""
    from fontsearch.fontfiles.folders import is_readable_name

    _check_preview(preview, top, overwrite)
    opened = open_index(index)
    reference = opened.reference(Path(font) if is_readable_name(Path(font).name) else font)
    narrowing = opened.narrowing(filters)
    hits = opened.similar(reference, top, narrowing.loosen(filters) if narrowing else filters)
    _present(hits, json, filters, narrowing, {})
    _draw(hits, preview, f"More like {reference.title}", filters, overwrite, reference)


@commands.command()
def tags(
    word: Annotated[str | None, typer.Argument(help="List the tags nearest to this.")] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="How many to list.")] = None,
    index: IndexOption = None,
    json: Json = False,
) -> None:
    """List the tags of the index, most used first, or those nearest to a word."""
    listed = open_index(index).tags(word, top)
    if json:
        print_json({"tags": [use._asdict() for use in listed]})
    elif word is None:
        print_table(["Tag", "Fonts"], ((use.tag, use.fonts) for use in listed))
    else:
        print_table(["Tag", "Fonts", "Similarity"], listed)


@commands.command()
def show(
    fonts: Annotated[list[str], typer.Argument(metavar="FONT...", help="Names or ids.")],
    preview: Preview = None,
    text: Annotated[str | None, typer.Option(help="What the preview sets.")] = None,
    overwrite: Overwrite = False,
    index: IndexOption = None,
    json: Json = False,
) -> None:
    """Show fonts' licences, styles and tags, and where each tag came from."""
    _check_preview(preview, len(fonts), overwrite)
    check_length("text", text or "")
    opened = open_index(index)
    for found, record in [(opened.find(font), opened.describe(font)) for font in fonts]:
        if json:
            print_json(record)
        else:
            _print_font(found, record)
    if preview:
        hits = [opened.reference(font) for font in fonts]
        _draw(hits, preview, "Shortlist", Filters(text=text), overwrite)


def _print_font(found: "Font", record: dict[str, Any]) -> None:
    facts = {
        "Id": found.id,
        "Also named": ", ".join(found.local_names),
        "Formerly": ", ".join(found.former_names),
        "Author": found.author,
        "Page": found.url,
        "Copyright": found.copyright,
        "Licence": _licence(found),
        "Commercial use": {True: "allowed", False: "not allowed", None: "unknown"}[
            found.commercial
        ],
        "Scripts": ", ".join(found.scripts),
        "Letters": found.unseen and "unseen, so it has no tags for its look",
        "Same Latin letters as": found.same_latin_as,
        "Stands in for": ", ".join(found.stands_in_for),
        "Axes": ", ".join(f"{tag} {low:g}-{high:g}" for tag, (low, high) in found.axes.items()),
        "Legibility": record["legibility"] and f"{record['legibility']:.2f}",
        **{file.style: file.path or file.url for file in found.files},
        **{f.style: f"{f.path} ({_PREVIEW})" for f in found.files if is_preview(f)},
    }
    print_table(["Font", found.name], ((fact, value) for fact, value in facts.items() if value))
    print()
    weights = sorted((record["tags"] | record["form_tags"]).items(), key=lambda pair: -pair[1])
    predicted = {tag for file in found.files if file.look for tag in file.look.tags}
    uses = dict.fromkeys(record["form_tags"].keys() - predicted, "filter only")
    rows = ((tag, weight, record["origins"][tag], uses.get(tag, "")) for tag, weight in weights)
    print_table(["Tag", "Weight", "Origin", ""], rows)


def _piped(encoding: str | None) -> str:
    most = 4 * TEXT_LIMIT  # No character takes more bytes.
    if len(data := sys.stdin.buffer.read(most + 1)) > most:
        raise too_long("phrase")
    return decode(data, "standard input", encoding, note).strip()


def _check_preview(preview: Path | None, top: int, overwrite: bool) -> None:
    if preview:
        from fontsearch.search.preview import check_preview

        check_preview(preview, top, overwrite)


def _download(hits: "Sequence[Hit]") -> bool:
    """Fetch the results that are not on disk, and say whether all arrived."""
    from fontsearch.indexing.library import download_fonts

    wanted = [hit for hit in hits if not hit.path]
    arrived = download_fonts(
        [hit.font for hit in wanted], lambda error: note(f"error: {error}"), TerminalReporter()
    )
    for hit in wanted:
        if hit.font.id in arrived:
            hit.refresh(arrived[hit.font.id])
    return len(arrived) == len(wanted)


def _present(
    hits: "Sequence[Hit]",
    json: bool,
    filters: Filters,
    narrowing: "Narrowing | None",
    more: dict[str, object],
) -> None:
    lacking = [_lacking(hit, filters.text) for hit in hits]
    if json:
        print_json({"results": [hit.to_json() for hit in hits], "narrowing": narrowing, **more})
    elif hits:
        rows = (
            (
                place,
                hit.title,
                hit.score,
                tags,
                _licence(hit.font),
                "preview" * is_preview(hit.file),
            )
            for place, hit in enumerate(hits, 1)
            for tags in [", ".join(each.tag for each in hit.tags)]
        )
        print_table(["#", "Font", "Score", "Tags", "Licence", ""], rows)
        if any(is_preview(hit.file) for hit in hits):
            note(f"preview: {_PREVIEW}")
    if narrowing:
        note(str(narrowing))
    elif not hits:
        note("no font passes the filters; loosen them, or add fonts with `fontsearch index`")
    for hit, lacks in zip(hits, lacking, strict=True):
        if lacks := [each for each in lacks if not (narrowing and each in narrowing.ignored)]:
            note(f"{hit.title}: turns out to lack {' '.join(lacks)}")


def _lacking(hit: "Hit", text: str | None) -> list[str]:
    if not (text and hit.file and hit.file.characters) or is_preview(hit.file):
        return []
    from fontsearch.fontfiles.coverage import missing

    return list(missing(hit.file.characters, text))


def _described(filters: Filters) -> str:
    given = {name: value for name, value in filters._asdict().items() if value}
    return " · ".join(v if isinstance(v, str) else k.replace("_", " ") for k, v in given.items())


def _draw(
    hits: "Sequence[Hit]",
    preview: Path | None,
    title: str,
    filters: Filters,
    overwrite: bool,
    reference: "Hit | None" = None,
    scripts: Sequence[str] = (),
) -> None:
    if preview and hits:
        from fontsearch.indexing.downloaded import Downloads
        from fontsearch.search.preview import write_preview
        from fontsearch.search.specimens import sample_for

        downloads = Downloads()
        for hit in hits:
            hit.refresh(downloads.of(hit.font))
        sample = sample_for(filters, scripts)
        write_preview(hits, preview, title, filters.text, overwrite, reference, sample)
        note(f"wrote {preview}")
        if filters.text and (absent := sum(not hit.path for hit in hits)):
            note(f"{absent} of these are not on disk; download them to see your text in them")


def _licence(font: "Font") -> str:
    name = font.license or "unknown"
    unsaid = font.commercial is False and "personal" not in name.lower()
    return f"{name} (not commercial)" if unsaid else name
