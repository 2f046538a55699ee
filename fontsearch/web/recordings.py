"""What can be done with an uploaded recording."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fontsearch import captions
from fontsearch.captions.job import Job
from fontsearch.captions.media import INSTALL_FFMPEG, has_ffmpeg, probe
from fontsearch.captions.settings import Settings
from fontsearch.errors import FontsearchError
from fontsearch.search import Index
from fontsearch.web.caption_work import Work, check_size, styled
from fontsearch.web.tasks import Result, Watched


@dataclass
class Asked:
    index: Index
    work: Work
    recording: Path
    out: Path


def inspect(asked: Asked, reporter: Watched) -> Result:
    if not has_ffmpeg():
        raise FontsearchError(f"{asked.recording}: cannot be read without ffmpeg; {INSTALL_FFMPEG}")
    return Result({"frame": probe(asked.recording).frame})


def transcribe(asked: Asked, reporter: Watched) -> Result:
    settings = Settings(index=asked.index, look=asked.work.whole_look)
    job = Job(asked.recording, None, None, settings, reporter)
    _fetch_model(reporter)
    job.cut(job.transcribe())
    check_size(job.cues, str(asked.recording))
    asked.work.cues = job.cues
    return Result(styled(asked.index, asked.work, reporter, asked.recording))


def judge(asked: Asked, reporter: Watched) -> Result:
    if has_ffmpeg() and not probe(asked.recording).of_type("audio"):
        raise FontsearchError(f"{asked.recording}: has no audio track; give a recording with sound")
    _fetch_model(reporter)
    return Result(styled(asked.index, asked.work, reporter, asked.recording))


def render(asked: Asked, reporter: Watched) -> Result:
    work, out, media = asked.work, asked.out, asked.recording
    captions.write_cues(
        work.cues, out, index=asked.index, look=work.whole_look, media=media, reporter=reporter
    )
    return Result({"name": out.name}, out)


def _fetch_model(reporter: Watched) -> None:
    """Words and voices need the same model. It is fetched here, where the wait can be named."""
    from fontsearch.speech.voice_features import LAYERS, MODEL
    from fontsearch.speech.weights import converted

    if not is_downloaded(MODEL.name):
        reporter.stage(f"Downloading the speech model {MODEL.name}, for this first use")
    converted(MODEL, LAYERS)


def is_downloaded(repository: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache(repository, "model.safetensors"), str)


TASKS: dict[str, Callable[[Asked, Watched], Result]] = {
    each.__name__: each for each in (inspect, transcribe, judge, render)
}
