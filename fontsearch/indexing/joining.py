"""Decide which records describe one family, and join them."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from fontsearch.fontfiles.licences import recognise
from fontsearch.records import Font, FontFile
from fontsearch.tags import TABLE, family_key, slug, tidy


def within_table(fonts: list[Font]) -> list[Font]:
    """Rows with the same name and id are one font. Every font leaves with an id of its own."""
    distinct: dict[tuple[str, str], Font] = {}
    for font in fonts:
        key = tidy(font.name), font.id
        distinct[key] = join(distinct[key], font) if key in distinct else font
    return with_distinct_ids(list(distinct.values()))


def with_weights_joined(faces: list[Font]) -> list[Font]:
    """Lato Light becomes a style of Lato, if that is among these styles too.

    Web fonts often lack the names that tie more than four styles into one family.
    """
    from fontsearch.fontfiles.naming import split_weight

    families = {(face.name, face.author, face.license) for face in faces}

    def joined(face: Font) -> Font:
        (stem, weight), [file] = split_weight(face.name), face.files
        # Archivo Black calls itself regular, being a design of its own.
        apart = file.weight == 400 or file.style not in ("Regular", "Italic")
        if not weight or apart or (stem, face.author, face.license) not in families:
            return face
        style = f"{weight} {file.style}".removesuffix(" Regular")
        return replace(face, name=stem, files=[replace(file, style=style)])

    return list(map(joined, faces))


def across_sources(sources: Iterable[list[Font]]) -> list[Font]:
    """Join families of one name, in any language, from different sources. Later sources lead."""
    filled = [source for source in sources if source]
    if len(filled) == 1:
        return filled[0]
    fonts: list[Font] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    local_places: defaultdict[str, list[int]] = defaultdict(list)
    for source in filled:
        earlier, taken = len(fonts), set()
        for font in source:
            key, local_keys = family_key(font.name), list(map(family_key, font.local_names))
            namesakes = places[key] + local_places.get(key, [])
            namesakes += (place for each in local_keys for place in places[each])
            free = [
                p for p in namesakes if p < earlier and p not in taken and _agree(fonts[p], font)
            ]
            if free:
                place = min(free, key=lambda p: fonts[p].id != font.id)
                fonts[place] = join(fonts[place], font)
                taken.add(place)
            else:
                place = len(fonts)
                fonts.append(font)
            places[key].append(place)
            for each in local_keys:
                local_places[each].append(place)
    return with_distinct_ids(fonts)


def _was_read(font: Font) -> bool:
    return bool(font.characters) or any(file.characters for file in font.files)


def _agree(first: Font, second: Font) -> bool:
    """Namesakes by other makers or under other terms stay apart, so neither borrows a licence."""
    addresses = {file.url for file in first.files if file.url}
    if any(file.url in addresses for file in second.files):
        return True
    licences = [recognise(font.license or "") for font in (first, second)]
    if _was_read(first) and _was_read(second):
        return (licences[0] or first.license) == (licences[1] or second.license)
    makers = [set(slug(font.author).split("-")) for font in (first, second) if font.author]
    other_makers = len(makers) == 2 and makers[0].isdisjoint(makers[1])
    return not other_makers and (None in licences or licences[0] == licences[1])


def join(earlier: Font, later: Font) -> Font:
    # The terms that came with real files outrank those that a table states.
    lead, other = (earlier, later) if _was_read(earlier) > _was_read(later) else (later, earlier)
    tags = earlier.tags | {t: max(w, earlier.tags.get(t, 0)) for t, w in later.tags.items()}
    origins = {
        tag: origin
        for tag, origin in (earlier.origins | later.origins).items()
        if origin != TABLE and (tag in later.origins or tag not in later.tags)
    }
    names = dict.fromkeys([*earlier.local_names, later.name, *later.local_names])
    answers = {lead.commercial, other.commercial} - {None}
    files = _join_files(lead.files, other.files, _was_read(lead) == _was_read(other))
    promising = lead if lead.characters else other
    return replace(
        earlier,
        local_names=[name for name in names if family_key(name) != family_key(earlier.name)],
        tags=tags,
        origins=origins,
        id=earlier.id or later.id,
        author=lead.author or other.author,
        url=lead.url or other.url,
        license=lead.license or other.license,
        commercial=all(answers) if answers else None,
        copyright=lead.copyright or other.copyright,
        scripts=list(dict.fromkeys(lead.scripts + other.scripts)),
        files=files,
        former_names=list(dict.fromkeys(earlier.former_names + later.former_names)),
        axes=lead.axes or other.axes,
        popularity=earlier.popularity if later.popularity is None else later.popularity,
        craft=earlier.craft if later.craft is None else later.craft,
        stands_in_for=earlier.stands_in_for | later.stands_in_for,
        same_latin_as=later.same_latin_as or earlier.same_latin_as,
        unseen=(earlier.unseen or later.unseen) and not any(file.look for file in files),
        characters=promising.characters,
        character_sets=promising.character_sets,
    )


def _join_files(lead: list[FontFile], other: list[FontFile], equals: bool) -> list[FontFile]:
    """A style that both have is kept once: the copy on disk, with any address that is known.

    Unless the two are `equals`, styles that were never read do not join under the lead's licence.
    """
    files = list(lead)
    places = {(family_key(file.style), file.italic): place for place, file in enumerate(lead)}
    for file in other:
        place = places.get((family_key(file.style), file.italic))
        if place is None:
            files += [file] * equals
        else:
            kept = file if file.path and not files[place].path else files[place]
            files[place] = replace(kept, url=kept.url or file.url or files[place].url)
    return files


def with_distinct_ids(fonts: list[Font]) -> list[Font]:
    stated = {font.id for font in fonts}
    used: set[str] = set()
    last_numbers: dict[str, int] = {}
    for font in fonts:
        stem = chosen = font.id or slug(font.name)
        while chosen in used or (chosen != font.id and chosen in stated):
            last_numbers[stem] = last_numbers.get(stem, 1) + 1
            chosen = f"{stem}-{last_numbers[stem]}"
        font.id = chosen
        used.add(chosen)
    return fonts
