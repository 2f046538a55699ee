"""Build the bundled catalogue: its index, and the specimen pictures of fonts not on disk.

python -m indexes.fonts.catalogue DATA CACHE

The records are also written to CACHE/catalogue.json.
"""

import csv
import json
import math
import re
from pathlib import Path

import msgspec
import numpy as np
import typer

from fontsearch.fontfiles.licences import allows_commercial_use, recognise
from fontsearch.fontfiles.naming import style_name
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.fingerprint import shared_letters
from fontsearch.glyphs.model import predict_look
from fontsearch.glyphs.vocabulary import SCALES
from fontsearch.indexing import sourcefiles
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.indexing.joining import with_distinct_ids
from fontsearch.records import Font, FontFile
from fontsearch.tags import MODEL_LABELLED, SITE, family_key
from indexes.fonts import bundle
from indexes.fonts.classics import classics
from indexes.fonts.designers import designer
from indexes.fonts.estimating import Looks, Shifts, compact, fit_shifts
from indexes.fonts.examining import Facts, facts_of, fingerprint_of, looks_of, ranked_styles
from indexes.fonts.google import NOTES, SUCCESSORS, Listing
from indexes.fonts.pictures import write_specimens
from indexes.fonts.promising import Usual, coverage_report, promise, usual_characters
from indexes.fonts.sources import read_sources
from indexes.labels.families import read_classics, read_family_labels
from indexes.labels.labels import APPLIES, Label, first_pass
from indexes.labels.specimens import read_google_families, read_specimens

CLEARLY_RATED = 0.65

_CATEGORIES = {"sans-serif": "sans serif", "handwriting": "handwritten"}


def read_popularity(data: Path) -> dict[str, float]:
    with (data / "font-tags/google-popularity.csv").open(encoding="utf-8") as file:
        ranked = sorted(csv.DictReader(file), key=lambda row: int(row["rank"]))
    return {
        family_key(row["family"]): round(1 - math.log(place, len(ranked)), 3)
        for place, row in enumerate(ranked, 1)
    }


def styles_of(listing: Listing, seen: Looks, shifts: Shifts) -> list[FontFile]:
    """Every style, the regular first."""
    regular, *others = ranked_styles(listing)
    looks = dict(seen)
    for style in others:
        if regular in seen and style not in seen:
            looks[style] = shifts.estimate(regular, seen[regular], style)
    return [
        FontFile(
            url=listing.addresses[style],
            style=style_name(*style),
            weight=style.weight,
            italic=style.italic,
            look=compact(looks[style]) if style in looks else None,
        )
        for style in sorted(listing.addresses, key=lambda each: (each != regular, each[::-1]))
    ]


def record(listing: Listing, facts: Facts, files: list[FontFile], usual: Usual) -> Font:
    characters, character_sets = promise(listing, facts, usual)
    return Font(
        name=listing.name,
        local_names=facts.local_names,
        url=listing.page,
        license=listing.license,
        commercial=allows_commercial_use(listing.license),
        copyright=listing.copyright or facts.copyright,
        scripts=listing.scripts,
        files=files,
        former_names=NOTES["former_names"].get(listing.name, []),
        axes=listing.axes,
        unseen=not files[0].look,
        characters=characters,
        character_sets=character_sets,
    )


def add_bundled(fonts: dict[str, Font], cache: Path) -> None:
    for family in bundle.read_families():
        font = fonts[family_key(family.name(cache))]
        [face] = read_path(family.path).faces
        style = family.weight, family.italic
        [listed] = (file for file in font.files if (file.weight, file.italic) == style)
        listed.path, listed.fs_type = face.file.path, face.file.fs_type
        listed.characters = face.file.characters
        if not listed.look or listed.look.estimated:
            listed.look = compact(predict_look(face.data, face.file))


def impressions(label: Label, with_scales: bool) -> dict[str, float]:
    """Scales describe one style, so a family of several styles takes only the themes."""
    themes = {theme: weight for theme, weight in label.themes.items() if theme != "monospace"}
    rated = zip(SCALES, label.scales if with_scales else (), strict=False)
    return {word: min(round(n, 2), 1) for word, n in rated if n >= CLEARLY_RATED} | themes


def add_labels(fonts: dict[str, Font], listings: dict[str, Listing]) -> None:
    labels, rated = read_family_labels(), first_pass()
    regulars = {
        family_key(each.family): rated[each.number]
        for each in read_specimens()
        if each.number in rated and each.axes in ({}, {"wght": 400})
        if not re.search(r"italic|[-_][^4]00\D", each.file, re.I)
    }
    for key, font in fonts.items():
        labelled = family_key(NOTES["seen_as"].get(font.name, font.name))
        if not font.unseen and labelled in regulars:
            font.tags = impressions(regulars[labelled], with_scales=len(font.files) == 1)
        if (label := labels.get(labelled)) and label.tags:
            font.tags, font.craft = font.tags | label.tags, round(label.craft, 2)
        font.origins = dict.fromkeys(font.tags, MODEL_LABELLED)
        if not font.tags and (category := listings[key].category):
            tag = _CATEGORIES.get(category, category)
            font.tags, font.origins = {tag: 1}, {tag: SITE}


def add_stand_ins(fonts: dict[str, Font]) -> None:
    offers = [(classic.names[0], classic.stand_ins) for classic in read_classics()]
    offers += [(name, {other: APPLIES}) for name, other in NOTES["withdrawn"].items()]
    for classic, stand_ins in offers:
        for name, weight in stand_ins.items():
            if font := fonts.get(family_key(SUCCESSORS.get(family_key(name), name))):
                font.stands_in_for.setdefault(classic, weight)
            else:
                print(f"{name}, a stand-in for {classic}, is not in the catalogue")


def add_shared_letters(fonts: dict[str, Font], prints: dict[str, list[float]]) -> None:
    keys = [
        key
        for key, font in fonts.items()
        if prints[key] and not font.unseen and font.name not in NOTES["own_letters"]
    ]
    keys.sort(key=lambda key: fonts[key].name not in NOTES["originals"])
    firsts = shared_letters(np.array([prints[key] for key in keys], np.float32))
    for key, first in zip(keys, firsts, strict=True):
        found = None if keys[first] == key else fonts[keys[first]].name
        fonts[key].same_latin_as = NOTES["same_latin_as"].get(fonts[key].name, found)


def catalogue(data: Path, cache: Path) -> tuple[list[Font], dict[str, Facts]]:
    """The records, best known first, and what was read of each, by `family_key`."""
    popularity, sources = read_popularity(data), read_sources(data, cache)
    best_known = sorted(sources, key=lambda key: -popularity.get(key, 0))
    listings = {key: sources[key].listing for key in best_known}
    terms = {family_key(row["family"]): row["license"] for row in read_google_families(data)}
    facts, looks, prints = {}, {}, {}
    for key, listing in listings.items():
        family = sources.pop(key)  # Its files stay open for as long as it is held.
        facts[key], looks[key] = facts_of(family, cache), looks_of(family, cache)
        prints[key] = fingerprint_of(family, cache)
        listing.settle_terms(recognise(terms.get(key, "")) or facts[key].license, cache)
    shifts = fit_shifts(looks.values())
    print(shifts.report)
    usual = usual_characters((listings[key], facts[key]) for key in listings)
    print(coverage_report([(listings[key], facts[key]) for key in listings], usual))
    descriptions = json.loads((data / "font-tags/google-descriptions.json").read_bytes())
    fonts = {}
    for key, listing in listings.items():
        font = record(listing, facts[key], styles_of(listing, looks[key], shifts), usual)
        description = descriptions.get(font.name, "")
        font.author = designer(font.name, facts[key].author, description, font.copyright)
        font.popularity = popularity.get(key)
        fonts[key] = font
    add_bundled(fonts, cache)
    add_labels(fonts, listings)
    add_stand_ins(fonts)
    add_shared_letters(fonts, prints)
    return with_distinct_ids(list(fonts.values())), facts


def main(data: Path, cache: Path, index: bool = True) -> None:
    fonts, facts = catalogue(data, cache)
    (cache / "catalogue.json").write_bytes(msgspec.json.encode(fonts))
    print(write_specimens({font.name: facts[family_key(font.name)].specimens for font in fonts}))
    if index:
        print(write_index(fonts, sourcefiles.CATALOGUE, Settings(), "the catalogue"))
        write_index(classics(fonts), sourcefiles.CLASSICS, Settings(), "the classics")


if __name__ == "__main__":
    typer.run(main)
