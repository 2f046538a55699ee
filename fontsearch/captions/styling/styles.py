"""Give cues their emotion, key phrase, font and breaks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from fontsearch import speech
from fontsearch.captions.cue import Cue, checked, describe, header_of, with_events, with_header
from fontsearch.captions.look import Look
from fontsearch.captions.styling.corrections import Draft, respelt
from fontsearch.captions.styling.fitting import drafts_of, line_languages, refitted
from fontsearch.captions.styling.guidelines import problems
from fontsearch.captions.styling.judging import judge_emotions, pick_phrases
from fontsearch.captions.styling.palette import choose_fonts
from fontsearch.captions.styling.pins import Pins, shortfalls
from fontsearch.captions.styling.roles import QUIET, give_roles, role_of
from fontsearch.captions.styling.sensitivity import NORMAL, sensitivity_of
from fontsearch.captions.styling.speakers import apart, together
from fontsearch.captions.typesetting.installed import INSTALLED
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.languages import languages_of
from fontsearch.progress import LOGGED, SILENT, Reporter
from fontsearch.search import Index
from fontsearch.speech import EmotionStage, PhraseStage

MOST_NAMES = 200

FontNames = Mapping[str, str | Sequence[str]]
"""A font's name, or several, for each emotion."""


def style_cues(
    cues: Sequence[Cue],
    *,
    audio: str | Path | None = None,
    text_only: bool = False,
    sensitivity: str | float | None = None,
    lang: str | None = None,
    index: Index | None = None,
    look: Look | None = None,
    fonts: FontNames | None = None,
    palette: FontNames | None = None,
    every_cue: bool | None = None,
    method: str = "default",
    embeddable: bool = True,
    emotions: EmotionStage | None = None,
    phrases: PhraseStage | None = None,
    all_phrases: bool = True,
    reporter: Reporter = LOGGED,
) -> list[Cue]:
    """Styled copies of the cues. Style them again after any edit, and the rest follows.

    A cue that needs more than two lines comes back as several. An emotion, phrase or font that a
    user set is kept; set it to None to have it chosen again. Another `audio`, or `text_only`,
    judges all other cues again. `sensitivity` runs from "never" or 0 to "eager" or 1, and is by
    default what the cues were styled with. `fonts` pins a font, or one for each script, to an
    emotion. `palette` names the fonts to use wherever they draw the text. `every_cue` searches anew
    for each cue, as the paper does. `embeddable` keeps to fonts that ASS, MKV and WebVTT may carry.
    With `all_phrases=False`, cues in the quiet font get no key phrase, as theirs choose no font.
    """
    level = None if sensitivity is None else sensitivity_of(sensitivity)
    look = (look or Look()).for_cues(cues)
    pool = FontPool(index or Index.open(), embeddable=embeddable, method=method)
    copies = [checked(cue, describe(cue, at)) for at, cue in enumerate(cues)]
    copies = [respelt(cue) for cue in copies if not cue.is_empty]
    known = {*speech.EMOTIONS, *(name for cue in copies for name in cue.emotion or ())}
    pins = pinned_faces(fonts or {}, pool, None if emotions else known)
    given = palette_faces(palette or {}, pool, reporter)
    remembered = palette_faces(header_of(cues).palette, pool, SILENT)

    fitted = drafts_of([cue for cue in copies if cue.is_dialogue], look, lang)
    speakers = [apart(draft) for draft in fitted]
    drafts = list(chain.from_iterable(speakers))
    if level is not None:
        for draft in drafts:
            draft.origin.sensitivity = None if level == NORMAL else level
    recording = Path(audio) if audio and not text_only else None
    judge_emotions(drafts, recording, emotions, reporter, text_only=text_only, lang=lang)
    if not all_phrases:
        give_roles(drafts, pins, every_cue)
    pick_phrases([d for d in drafts if all_phrases or d.role != QUIET], phrases, reporter)
    faces = choose_fonts(drafts, pool, pins, every_cue, given, remembered)
    for message in shortfalls(drafts, list(map(role_of, drafts)), faces, pins):
        reporter.note(message)

    unused = iter(faces)
    styled = [
        _finished(draft, own, list(islice(unused, len(own))), look)
        for draft, own in zip(fitted, speakers, strict=True)
    ]
    named = _names((role, face) for each in (given, pins) for role in each for face in each[role])
    kept = {**header_of(cues).palette, **named}
    return with_header(with_events(styled, copies), look=look.settings(), palette=kept)


def palette_of(cues: Sequence[Cue]) -> dict[str, list[str]]:
    """The fonts that stand for each emotion in styled cues, most used first."""
    parts = (part for cue in cues for part in (cue.origin and cue.origin.turns) or [cue])
    return _by_role(
        (origin.role, part.font or "", *origin.face)
        for part in parts
        if (origin := part.origin) and origin.role and origin.face and "font" not in origin.typed
    )


def shared_palette(
    episodes: Iterable[Sequence[Cue]],
    *,
    lang: str | None = None,
    index: Index | None = None,
    fonts: FontNames | None = None,
    palette: FontNames | None = None,
    method: str = "default",
    embeddable: bool = True,
) -> dict[str, list[str]]:
    """One palette, chosen over the styled cues of several files. It adds to `palette`."""
    pool = FontPool(index or Index.open(), embeddable=embeddable, method=method)
    cues = [cue for cues in episodes for cue in cues if cue.lines and cue.is_dialogue]
    drafts = []
    for cue, language in zip(cues, languages_of([cue.text for cue in cues], lang), strict=True):
        if "font" not in Draft.of(cue, language).typed:
            drafts += apart(Draft.of(replace(cue, font=None), language))
    given = palette_faces(palette or {}, pool, SILENT)
    faces = choose_fonts(drafts, pool, pinned_faces(fonts or {}, pool, None), False, given, {})
    chosen = _names(zip(map(role_of, drafts), faces, strict=True))
    first = _names((role, face) for role in given for face in given[role])
    return {
        role: list(dict.fromkeys(first.get(role, []) + chosen.get(role, [])))
        for role in first | chosen
    }


def _finished(draft: Draft, speakers: list[Draft], faces: list[Typeface], look: Look) -> Cue:
    if len(speakers) > 1:
        cue = together(draft, speakers, faces)
    else:
        cue = draft.finished(faces[0], refitted(draft, faces[0], look))
    cue.problems = problems(cue, look, line_languages(cue.lines, draft.language))
    return cue


def _names(faces: Iterable[tuple[str, Typeface]]) -> dict[str, list[str]]:
    return _by_role((role, face.font.name, face.font.id, face.file.style) for role, face in faces)


def _by_role(uses: Iterable[tuple[str, str, str, str]]) -> dict[str, list[str]]:
    """From each use's role, name, id and style. Fonts of this machine alone are left out."""
    names: dict[str, list[str]] = {}
    for (role, name, font_id, style), _ in Counter(uses).most_common():
        if not font_id.startswith(INSTALLED):
            names.setdefault(role, []).append(name if style == "Regular" else f"{name} {style}")
    return names


def font_names(fonts: FontNames) -> list[tuple[str, str]]:
    """Each name after its role."""
    pairs = [
        (QUIET if role == "quiet" else role, name)
        for emotion, names in fonts.items()
        for role in [emotion.strip().lower()]
        for name in ([names] if isinstance(names, str) else names)
    ]
    if len(pairs) > MOST_NAMES:
        raise UsageError(f"palette: names over {MOST_NAMES} fonts; keep to a few for each emotion")
    return pairs


def pinned_faces(fonts: FontNames, pool: FontPool, known: set[str] | None) -> Pins:
    pins: dict[str, list[Typeface]] = {}
    for role, name in font_names(fonts):
        if known is not None and role not in known:
            choices = ", ".join(sorted(known))
            raise UsageError(f"font for {role!r}: no cue has that emotion; choose {choices}")
        pins.setdefault(role, []).append(pool.named(name))
    return pins


def palette_faces(palette: FontNames, pool: FontPool, reporter: Reporter) -> Pins:
    faces: dict[str, list[Typeface]] = {}
    for role, name in font_names(palette):
        try:
            face = pool.named(name, style="Regular")
        except FontsearchError as error:
            reporter.note(f"{error}. Another font takes its place for {role}")
        else:
            faces.setdefault(role, []).append(face)
    return faces
