"""Cut a pasted message into sentences, which are read one by one."""

import re

# A line that was wrapped, or that ends in a comma as a sign-off does, goes on.
_WRAPPED = re.compile(r"(?<=,)[ \t]*\n\s*|(?<=\w)[ \t]*\n[ \t]*(?=[a-z]+ )")
# St. Patrick, Mrs. Eaves, e.g. Futura and est. 1931 end no sentence.
_NOT_SHORTENED = r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\.[a-z])(?<!\bvs)"
_END = re.compile(rf"\n|[。！？•]|(?:[!?]|{_NOT_SHORTENED}\.)[\"”’]?\s+(?![\d\s])")
_DASH = re.compile(r"[ \t]-[ \t]")
_TO_AVOID = re.compile(
    r"\b(?:avoid|dislikes?|hates?|no|not|(?:don't|don’t|do not) (?:want|like))[ \t]*:"
    r"((?:\s*\n[ \t]*[-•*].*)+|[ \t][^.\n]*)",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"\s*(?:hi|hello|hey|dear|thanks|thank you|cheers|best|yours|(?:\w+ )?regards)"
    r"\b\W*+(?:\S++\s*+){0,3}",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    """A list of things to avoid becomes a sentence for each, since each is refused."""

    def refusals(found: re.Match[str]) -> str:
        items = (item.strip(" \t-•*") for item in re.split(r"[,;\n]", found[1]))
        return "\n".join(f"Avoid {item}" for item in items if item)

    text = _TO_AVOID.sub(refusals, text.replace("\r\n", "\n"))
    # One dash joins, as in Roboto - Bold. Several make a list.
    if len(_DASH.findall(text)) > 1:
        text = _DASH.sub("•", text)
    return _END.split(_WRAPPED.sub(" ", text))


def is_greeting(sentence: str) -> bool:
    return bool(_GREETING.fullmatch(sentence))
