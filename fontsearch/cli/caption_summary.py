"""What the `caption` command prints when it has written its outputs."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fontsearch.cli.console import note, printable
from fontsearch.errors import FontsearchError

if TYPE_CHECKING:
    from fontsearch.captions import Captions, Episode, FontUse


def print_captions(result: "Captions", out: str) -> None:
    _print_heading(result, out)
    _print_fonts(result.fonts)
    for sentence in result.summary:
        print(printable(sentence))


def print_episode(episode: "Episode") -> None:
    from fontsearch.captions.series import about

    if error := episode.error:
        cause = str(error) if isinstance(error, FontsearchError | OSError) else repr(error)
        note(f"error: {about(episode.source, cause)}")
    elif episode.captions:
        _print_heading(episode.captions, episode.out)
        for sentence in episode.captions.summary:
            print(printable(f"  {sentence}"), flush=True)
    else:
        print(printable(f"{episode.out}: already done"), flush=True)


def print_series(episodes: Sequence["Episode"]) -> None:
    failed = [str(each.source) for each in episodes if each.error]
    written = [each.captions for each in episodes if each.captions and not each.error]
    counts = {
        "written": len(written),
        "already done": len(episodes) - len(written) - len(failed),
        "failed": len(failed),
    }
    outcome = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    print(f"{_counted(len(episodes), 'episode')}: {outcome}")
    _print_fonts([use for captions in written for use in captions.fonts])
    if failed:
        note(
            f"error: {', '.join(failed)}: not captioned; run this again to do only what is missing"
        )


def _counted(count: int, thing: str = "cue") -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _print_heading(result: "Captions", out: str) -> None:
    count = sum(cue.is_dialogue for cue in result.cues)
    print(printable(f"{out}: {_counted(count)}"), flush=True)


def _print_fonts(uses: Sequence["FontUse"]) -> None:
    fonts = {use.font.id: use.font for use in uses}
    counts: Counter[str] = Counter()
    for use in uses:
        counts[use.font.id] += use.cues
    rows = [
        (fonts[key].name, _counted(count), fonts[key].license or "licence unknown", key)
        for key, count in counts.most_common()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, count, licence, key in rows:
        roles = ", ".join(
            sorted({role for use in uses if use.font.id == key for role in use.roles})
        )
        line = f"  {name:{widths[0]}}  {count:>{widths[1]}}  {licence:{widths[2]}}  {roles}"
        print(printable(line.rstrip()))
        if fonts[key].commercial is False:
            note(f"warning: {name}: its licence forbids commercial use")
