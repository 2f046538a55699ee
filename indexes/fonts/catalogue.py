"""Build the bundled catalogue: its index, and the specimen pictures of fonts not on disk.

python -m indexes.fonts.catalogue DATA CACHE
"""

import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from io import BytesIO
from pathlib import Path

import typer
from msgspec.structs import replace
from PIL import ImageOps

from fontsearch.fontfiles.licences import recognise
from fontsearch.fontfiles.opening import open_font
from fontsearch.fontfiles.reading import Face, read_path
from fontsearch.glyphs.lettering import set_line
from fontsearch.glyphs.model import NotLettersError, predict_look
from fontsearch.glyphs.picture import drawable, drawn_height, is_japanese
from fontsearch.glyphs.vocabulary import SCALES
from fontsearch.indexing import sourcefiles
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.indexing.joining import with_distinct_ids
from fontsearch.packs import blob_arrays, json_array, write_pack
from fontsearch.records import Font, FontFile
from fontsearch.search import specimens
from fontsearch.tags import MODEL_LABELLED, family_key
from indexes.fonts.bundle import read_families
from indexes.fonts.google import Listing, read_listings
from indexes.labels.labels import Label, first_pass
from indexes.labels.specimens import read_google_families, read_specimens

CLEARLY_RATED = 0.65
SPECIMEN_WIDTH = 1500
ROOM_FOR_TAILS, BASELINE = 1.15, 0.66

Style = tuple[FontFile, bytes]
"""With its look, and its specimen picture."""


def specimen_picture(face: Face) -> bytes:
    """Black and white only, which packs small and still looks smooth when drawn smaller."""
    characters = face.file.characters
    font, japanese = open_font(face.data, face.file, 160), is_japanese(characters)
    text = drawable(specimens.JAPANESE_TEXT if japanese else specimens.TEXT, characters)
    letters = drawn_height(font, characters, japanese) * ROOM_FOR_TAILS
    line = set_line(font, text, letters, (2 * SPECIMEN_WIDTH, specimens.LINE_HEIGHT), BASELINE)
    while " " in text and (line.getbbox() or (0, 0, 0, 0))[2] > SPECIMEN_WIDTH:
        text = text.rpartition(" ")[0]
        line = set_line(font, text, letters, line.size, BASELINE)
    line = line.crop(
        (0, 0, min((line.getbbox() or (0, 0, 1, 0))[2] + 2, SPECIMEN_WIDTH), line.height)
    )
    file = BytesIO()
    ImageOps.invert(line.point(lambda ink: 255 * (ink > 100))).save(file, "WEBP", lossless=True)
    return file.getvalue()


def source_files(data: Path, cache: Path) -> dict[str, list[Path]]:
    """DATA's files hold only ASCII, so a Japanese family is seen in its labelled npm copy."""
    labels = first_pass()
    japanese = [
        s
        for s in read_specimens()
        if s.japanese and s.package.startswith("npm:") and s.number in labels
    ]
    return {
        row["family"]: [s.path(data, cache) for s in japanese if s.family == row["family"]]
        or [data / "google-fonts" / row["file"]]
        for row in read_google_families(data)
    }


def weight_of(face: Face, family: list[Path]) -> int:
    """The files of npm packages state their weights more truly in their names."""
    stated = re.search(r"[-_](\d00)\D", Path(face.source).name) if len(family) > 1 else None
    return int(stated[1]) if stated else face.file.weight


def examine(paths: list[Path], pictures: bool) -> tuple[Face | None, list[Style]]:
    first, styles = None, {}
    for path in paths:
        reading = read_path(path)
        problems = reading.problems
        for face in reading.faces:
            try:
                weight = weight_of(face, paths)
                style = replace(face.file, look=predict_look(face.data, face.file), weight=weight)
                styles[weight] = style, specimen_picture(face) if pictures else b""
                first = first or face
            except (NotLettersError, OSError) as error:
                problems.append(f"{path.name}: {error}")
        for problem in set(problems):
            print(f"left out: {problem}")
    return first, sorted(styles.values(), key=lambda style: abs(style[0].weight - 400))


def labelled_tags(label: Label | None, with_scales: bool) -> dict[str, float]:
    """Scales describe one style, so a family of several styles takes only the themes."""
    if label is None:
        return {}
    themes = {theme: weight for theme, weight in label.themes.items() if theme != "monospace"}
    rated = zip(SCALES, label.scales if with_scales else (), strict=False)
    return {word: min(round(n, 2), 1) for word, n in rated if n >= CLEARLY_RATED} | themes


def record(
    name: str, face: Face, files: list[FontFile], listing: Listing, label: Label | None
) -> Font:
    tags = labelled_tags(label, with_scales=len(files) == 1)
    licence = listing.license or face.license
    return Font(
        name=name,
        tags=tags,
        origins=dict.fromkeys(tags, MODEL_LABELLED),
        author=face.author and face.author[:120],
        url=listing.page,
        license=licence,
        commercial=True if listing.license else face.commercial,
        copyright=listing.copyright or face.copyright,
        scripts=face.scripts if files[0].path else listing.scripts or face.scripts,
        files=files,
    )


def catalogue(data: Path, cache: Path) -> Iterator[tuple[Font, list[bytes]]]:
    listings, labels, labelled = read_listings(cache), first_pass(), read_specimens()
    regular = [s for s in labelled if s.axes.keys() <= {"wght"} and s.axes.get("wght", 400) == 400]
    label_of = {each.path(data, cache): labels.get(each.number) for each in regular}
    bundled = {family_key(family.name(cache)): family for family in read_families()}
    for key, family in bundled.items():
        face, styles = examine([family.path], pictures=False)
        assert face, f"{family.package} cannot be read"
        listings[key].settle_terms(face.license, cache)
        file = listings[key].listed(replace(styles[0][0], weight=family.weight))
        yield (
            record(family.name(cache), face, [file], listings[key], label_of[family.source(cache)]),
            [],
        )

    rows = [row for row in read_google_families(data) if family_key(row["family"]) not in bundled]
    files_of = source_files(data, cache)
    sources = [files_of[row["family"]] for row in rows]
    with ProcessPoolExecutor() as pool:
        examined = pool.map(partial(examine, pictures=True), sources, chunksize=8)
        for row, paths, (face, styles) in zip(rows, sources, examined, strict=True):
            if face:
                listing = listings.get(family_key(row["family"]), Listing())
                listing.settle_terms(recognise(row["license"]), cache)
                characters = listing.characters([min(n, 0x7F) for n in face.file.characters])
                served: dict[str, Style] = {}
                for style, picture in styles:
                    remote = listing.listed(
                        replace(style, path=None, axes={}, characters=characters)
                    )
                    served.setdefault(remote.style, (remote, picture))
                files, pictures = map(list, zip(*served.values(), strict=True))
                label = label_of.get(paths[0]) if len(paths) == 1 else None
                yield record(row["family"], face, files, listing, label), pictures


def main(data: Path, cache: Path) -> None:
    families = list(catalogue(data, cache))
    fonts = with_distinct_ids([font for font, _ in families])
    print(write_index(fonts, sourcefiles.CATALOGUE, Settings(), "the catalogue"))
    pictures = {
        specimens.key_of(font, file): picture
        for font, drawn in families
        for file, picture in zip(font.files, drawn, strict=False)
    }
    places = json_array({key: place for place, key in enumerate(pictures)})
    arrays = {"places": places, **blob_arrays("pictures", pictures.values())}
    write_pack(specimens.PATH, specimens.KIND, specimens.FORMAT, arrays)


if __name__ == "__main__":
    typer.run(main)
