"""Read a language model's reply, and accept from it only words that are in the line."""

import html
import json
import re
import unicodedata
from typing import Any

from fontsearch.languages.scripts import compiled

LONGEST_PHRASE = 80

_LONGEST_REPLY = 20_000
_THOUGHT = "(?:think|thinking|thought|reasoning)"
_THOUGHT_END = re.compile(rf"(?i)</{_THOUGHT}>|\[/THINK\]|<\|channel\|>final<\|message\|>")
_THOUGHT_START = re.compile(rf"(?i)<{_THOUGHT}>|\[THINK\]|<\|channel\|>analysis")
_NUMBERED = re.compile(r"(?i)[-#>\s\"]*(?:(output|input|line) ?)?(\d{1,6})\"?\s?[:.)-](?!\d)(.*)")
_ASSENT = re.compile(r"(?i)\W*(?:sure|okay|ok|certainly|of course|alright|got it)[!,]\W*")
_LABEL = re.compile(
    r"(?i)\b(?:output|answer|phrase|key ?word)(?: ?1)?(?: is\b\s?:?|\"?\s?:)|[→⇒]|->"
)
_QUOTED = re.compile(r"[\"“「『«*`]([^\"“”「」『』«»*`]+)[\"”」』»*`]|(?<!\w)['‘](.+?)['’](?!\w)")
# Scripts in which a phrase may start or end with no space: those of South-East and East Asia.
# Korean has spaces, but joins its particles to the word.
_UNSPACED = r"[\p{ea=W}\p{ea=H}\p{Hangul}\p{Tibetan}\p{Line_Break=Complex_Context}]"


def reply_text(body: str) -> str | None:
    """What the model said, or None if `body` is not a chat completion."""
    try:
        choice = json.loads(body)["choices"][0]
        content = choice["message"].get("content") or ""
        parts = content if isinstance(content, list) else [content]
        text = "".join(map(_part_text, parts))
        # The last line of a reply that ran out of tokens may stop in the middle of a phrase.
        return text.rpartition("\n")[0] if choice.get("finish_reason") == "length" else text
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return None


def _part_text(part: Any) -> Any:
    """Parts of other types hold the model's reasoning."""
    if isinstance(part, str):
        return part
    return part.get("text") or "" if part.get("type", "text") in ("text", "output_text") else ""


def error_text(body: str) -> str:
    """The message in a failure's body, wherever this server puts it."""
    try:
        found = json.loads(body)
    except (RecursionError, ValueError):
        return html.unescape(re.sub(r"<[^<>]*>", " ", body))
    while not isinstance(found, str):
        if isinstance(found, list) and found:
            found = found[0]
        elif isinstance(found, dict):
            found = next(filter(None, map(found.get, ("error", "message", "detail", "msg"))), None)
        else:
            return body
    return found


def answers(reply: str, lines: list[str]) -> dict[str, str]:
    """The phrase of each line that the reply answers with words from that line."""
    said = _THOUGHT_START.split(_THOUGHT_END.split(reply)[-1])[0][:_LONGEST_REPLY]
    rows = [row for row in said.splitlines() if row.strip() and not re.match(r"\s*```\w*\s*$", row)]
    answered: dict[int, list[str]] = {}
    number = 1 if len(lines) == 1 else 0
    for row in rows:
        kind, text = "", row
        if numbered := _NUMBERED.fullmatch(row.replace("*", "")):
            kind, text = (numbered[1] or "").lower(), numbered[3]
            number = int(numbered[2]) if len(lines) > 1 else 1
        if kind == "input" or re.match(r"(?i)\W*input\s?:", row):
            # A model that goes on with the pattern repeats the line, or makes up the next one.
            if len(lines) == 1 and _bare(row.partition(":")[2]) != _bare(lines[0]):
                break
        else:
            answered.setdefault(number, []).append(text)
    found = {line: _chosen(answered.get(n, []), line) for n, line in enumerate(lines, 1)}
    return {line: phrase for line, phrase in found.items() if phrase}


def _chosen(rows: list[str], line: str) -> str | None:
    """A phrase that is labelled, stands alone or is in quotes, unless there are several."""
    if len(rows) > 1:
        rows = [row for row in rows if not _ASSENT.fullmatch(row)]
    plain = [re.sub(r"\*|(?<=\S) \([^()]*\)\W*$", "", row) for row in rows]
    # What ends in a colon introduces the answer.
    whole = [row for row in plain if not row.rstrip().endswith((":", "："))]
    labelled = [parts[-1] for parts in map(_LABEL.split, whole) if len(parts) > 1]
    after_colon = [re.split("[:：]", row)[-1] for row in whole]
    quoted = [double or single for row in rows for double, single in _QUOTED.findall(row)]
    for candidates in (whole if len(whole) == 1 else [], labelled, whole, quoted, after_colon):
        phrases = {phrase for text in candidates if (phrase := as_written(text, line))}
        # A chatty model quotes the line too.
        if len(phrases) > 1:
            phrases.discard(as_written(line, line) or "")
        if len(phrases) == 1:
            return phrases.pop()
    return None


def as_written(phrase: str, line: str) -> str | None:
    """The phrase as the line writes it, or None if it is not a run of the line's words.

    Case, punctuation and the width of characters may differ.
    """
    wanted = _bare(phrase)
    if not 0 < len(wanted) <= 3 * LONGEST_PHRASE or _THOUGHT_START.search(phrase):
        return None
    letters = _letters(line)
    for found in re.finditer(f"(?={re.escape(wanted)})", _bare(line)):
        start, end = letters[found.start()][1], letters[found.start() + len(wanted) - 1][1] + 1
        if _is_edge(line, start) and _is_edge(line, end) and end - start <= LONGEST_PHRASE:
            return line[start:end]
    return None


def _letters(text: str) -> list[tuple[str, int]]:
    """Letters, marks and digits in one form, each with its place in the text."""
    return [
        (letter, place)
        for place, character in enumerate(text)
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if _is_letter(letter)
    ]


def _bare(text: str) -> str:
    return "".join(letter for letter, _ in _letters(text))


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _is_edge(line: str, place: int) -> bool:
    """Whether a word may start or end here. "can" is not a word of "can't"."""
    before, after = line[:place], line[place:]
    if not before or not after:
        return True
    if unicodedata.category(after[0])[0] == "M" or re.match(r"(?i)['’]t\b", after):
        return False
    pair = before[-1] + after[0]
    return not all(map(_is_letter, pair)) or bool(compiled(_UNSPACED).search(pair))
