"""The options of `caption` that hold for every input of a call, and what follows from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from fontsearch import outputs, speech, storage
from fontsearch.captions.cue import Cue
from fontsearch.captions.house_style import HouseStyle, Palette, as_palette
from fontsearch.captions.look import Look
from fontsearch.captions.output.destination import check_writable
from fontsearch.captions.styling.sensitivity import sensitivity_of
from fontsearch.captions.styling.styles import FontNames, shared_palette
from fontsearch.errors import UsageError
from fontsearch.languages import language
from fontsearch.search import Index
from fontsearch.speech import EmotionStage, PhraseStage, Transcriber


@dataclass(frozen=True, kw_only=True)
class Settings:
    listen: bool = True
    lang: str | None = None
    encoding: str | None = None
    overwrite: bool = False
    index: Index | str | Path | None = None
    look: Look | None = None
    style: HouseStyle | str | Path | None = None
    save_style: str | Path | None = None
    fonts: FontNames | None = None
    sensitivity: str | float | None = None
    every_cue: bool | None = None
    method: str = "default"
    vocabulary: str | Sequence[str] = ()
    transcriber: Transcriber | None = None
    emotions: EmotionStage | None = None
    phrases: PhraseStage | None = None
    all_phrases: bool = True

    def check(self, files: Iterable[str | Path | None]) -> None:
        """Refuse a wrong call before any work. `files` is the inputs and outputs."""
        _ = self.language, self.house_style
        if self.sensitivity is not None:
            sensitivity_of(self.sensitivity)
        if self.vocabulary and self.transcriber:
            raise UsageError("vocabulary: is for the default transcriber; give it to yours instead")
        if self.save_style is not None:
            path = Path(self.save_style)
            if storage.resolved(path) in (storage.resolved(Path(each)) for each in files if each):
                raise UsageError(f"{path}: is an input or output too; save the style elsewhere")
            outputs.check_replaceable([path], self.overwrite)
            check_writable(path.parent, path)

    @cached_property
    def language(self) -> str | None:
        return language(self.lang).code if self.lang else None

    @cached_property
    def open_index(self) -> Index:
        return self.index if isinstance(self.index, Index) else Index.open(self.index)

    @cached_property
    def house_style(self) -> HouseStyle:
        style = self.style or HouseStyle()
        return style if isinstance(style, HouseStyle) else HouseStyle.open(style)

    @property
    def style_files(self) -> list[Path]:
        return [Path(self.style)] if isinstance(self.style, str | Path) else []

    @cached_property
    def whole_look(self) -> Look:
        """The options over the house style."""
        return (self.look or Look()).over(self.house_style.look)

    @cached_property
    def whole_transcriber(self) -> Transcriber:
        return self.transcriber or speech.WhisperTranscriber(vocabulary=self.vocabulary)

    def palette_for(
        self, episodes: Sequence[Sequence[Cue]], start: Palette, *, embeddable: bool
    ) -> Palette:
        """`start`, with the pins put first and the fonts that these styled cues need added.

        It has a font even for an emotion that none of them shows, as a later episode may.
        """

        def extended(palette: Palette, episodes: Sequence[Sequence[Cue]]) -> Palette:
            return shared_palette(
                episodes,
                lang=self.language,
                index=self.open_index,
                fonts=self.fonts,
                palette=palette,
                method=self.method,
                embeddable=embeddable,
            )

        palette = extended(merged(as_palette(self.fonts or {}), start), episodes)
        spoken = (cue for cues in episodes for cue in cues if cue.is_dialogue and cue.lines)
        if sample := next(spoken, None):
            for emotion in speech.EMOTIONS:
                if emotion not in palette:
                    cue = Cue(start=0, end=1, lines=sample.lines, emotion={emotion: 1.0})
                    palette = extended(palette, [[cue]])
        return palette

    def write_style(self, palette: Palette, remembered: Look) -> None:
        """A frame is saved only if it was asked for, so that each video keeps its own."""
        if self.save_style is not None:
            look = replace(self.whole_look.over(remembered), frame=self.whole_look.frame)
            HouseStyle(look=look, palette=palette).save(self.save_style, overwrite=self.overwrite)


def merged(*palettes: Palette) -> Palette:
    """Each emotion's fonts from all the palettes, those of the first in front."""
    return {
        role: list(dict.fromkeys(name for each in palettes for name in each.get(role, ())))
        for palette in palettes
        for role in palette
    }
