"""What to do about characters that no font at hand draws."""

from collections.abc import Sequence

from fontsearch.captions.cue import describe
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.coverage import missing
from fontsearch.fontfiles.scripts import script_of
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.languages import language_of
from fontsearch.progress import Reporter
from fontsearch.search import Filters, Index

_MOST_LISTED = 12


def check_drawn(cues: Sequence[SetCue], reporter: Reporter, *, pictures: bool) -> None:
    """A player may have a font of its own, but in `pictures` the boxes would be there for good."""
    lacking: dict[int, str] = {}
    for at, cue in enumerate(cues):
        runs = (run for line in cue.lines for run in line if not run.face.draws(run.text))
        if characters := "".join(missing(run.face.file.characters, run.text) for run in runs):
            lacking[at] = characters
    if not lacking:
        return
    first = min(lacking)
    listed = " ".join(list(dict.fromkeys("".join(lacking.values())))[:_MOST_LISTED])
    cause = (
        f"{describe(cues[first].cue, first)}: no font at hand draws {listed} "
        f"({len(lacking)} of {len(cues)} cues)"
    )
    remedy = "add a font that does with: fontsearch index FOLDER"
    if ids := _to_download({cues[at].cue.text: each for at, each in lacking.items()}):
        remedy = f"get one with: fontsearch download {' '.join(ids)}"
    if pictures:
        raise FontsearchError(f"{cause}, so the picture would show boxes; {remedy}")
    reporter.note(f"{cause}, so that is left to the player; {remedy}")


def _to_download(lacking: dict[str, str]) -> list[str]:
    """A plain font of the catalogue for each script, given what each text lacks."""
    wanted: dict[str | None, str] = {}
    chinese = "".join(text for text in lacking if language_of(text).code == "zh")
    simplified = chinese.encode("gb2312", "replace").count(b"?") <= chinese.encode(
        "big5", "replace"
    ).count(b"?")
    for char in dict.fromkeys("".join(lacking.values())):
        script = script_of(char) if char.isalpha() else None
        if script == "japanese" and chinese:
            script = "chinese-simplified" if simplified else "chinese-traditional"
        wanted[script] = wanted.get(script, "") + char
    if len(wanted) > 1:
        wanted.pop(None, None)  # A script's marks and punctuation come with its font.
    catalogue, ids = Index.open(CATALOGUE), []
    for script, characters in wanted.items():
        for filters in (Filters(characters[:50], script=script), Filters(characters[:1])):
            try:
                hits = catalogue.search({"neutral": 1}, "plain sans serif", 50, "default", filters)
            except FontsearchError:
                continue  # The catalogue does not list that script by name.
            if hits:
                # Noto's have the most characters, and the one named for the script is smallest.
                found, own = [hit.font.id for hit in hits], f"noto-sans-{script}"
                noto = (each for each in found if each.startswith("noto-sans"))
                ids.append(own if own in found else next(noto, found[0]))
                break
    return list(dict.fromkeys(ids))
