"""The first paper's system: speech, to words and emotion, to key phrase, to font, to subtitle."""

from collections.abc import Sequence
from pathlib import Path

from fontsearch.captions.cue import header_of
from fontsearch.captions.house_style import HouseStyle
from fontsearch.captions.job import Captions, Job
from fontsearch.captions.look import Look
from fontsearch.captions.settings import Settings, merged
from fontsearch.captions.styling.styles import FontNames, palette_of
from fontsearch.progress import LOGGED, Reporter
from fontsearch.search import Index
from fontsearch.speech import EmotionStage, PhraseStage, Transcriber
from fontsearch.speech.model_cache import keeping_models


def caption(
    source: str | Path,
    out: str | Path | None = None,
    *,
    audio: str | Path | None = None,
    listen: bool = True,
    lang: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    index: Index | str | Path | None = None,
    look: Look | None = None,
    style: HouseStyle | str | Path | None = None,
    save_style: str | Path | None = None,
    fonts: FontNames | None = None,
    sensitivity: str | float | None = None,
    every_cue: bool | None = None,
    method: str = "default",
    vocabulary: str | Sequence[str] = (),
    transcriber: Transcriber | None = None,
    emotions: EmotionStage | None = None,
    phrases: PhraseStage | None = None,
    all_phrases: bool = True,
    reporter: Reporter = LOGGED,
) -> Captions:
    """Caption a recording or restyle a subtitle file, and write the result if `out` is given.

    `audio` is the recording that a subtitle file goes with. With `listen=False`, emotion is judged
    from the words alone. `style` is a house style to follow where `look` and `fonts` say nothing,
    and `save_style` a file to save one in. `vocabulary` is names for the recogniser to expect.
    A file that a person made or edited is replaced only with `overwrite`, and an input never is.
    `all_phrases=False` saves time where only `out` is wanted, and never changes that file.
    `style_cues` describes the other options.

    If anything fails once a recording is transcribed, the cues are saved, and the error says where.
    """
    settings = Settings(
        listen=listen,
        lang=lang,
        encoding=encoding,
        overwrite=overwrite,
        index=index,
        look=look,
        style=style,
        save_style=save_style,
        fonts=fonts,
        sensitivity=sensitivity,
        every_cue=every_cue,
        method=method,
        vocabulary=vocabulary,
        transcriber=transcriber,
        emotions=emotions,
        phrases=phrases,
        all_phrases=all_phrases,
    )
    settings.check([source, audio, out])
    job = Job(Path(source), out, Path(audio) if audio else None, settings, reporter)
    with job.keeping_transcript():
        with keeping_models():
            if not job.subtitled:
                job.cut(job.transcribe())
            job.style(settings.house_style.palette)
        result = job.write()
    if save_style is not None:
        used = header_of(job.cues).palette | palette_of(job.cues)
        start = merged(settings.house_style.palette, used)
        palette = settings.palette_for([job.cues], start, embeddable=job.format.carries_fonts)
        settings.write_style(palette, job.remembered)
    return result
