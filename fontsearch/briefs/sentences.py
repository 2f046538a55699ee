"""Cut a pasted message into sentences, which are read one by one."""

import re

# A line that was wrapped, or that ends in a comma as a sign-off does, goes on.
_WRAPPED = re.compile(r"(?<=,)[ \t]*\n\s*|(?<=\w)[ \t]*\n[ \t]*(?=[a-z]+ )")
# St. Patrick, Mrs. Eaves, e.g. Futura and est. 1931 end no sentence.
_NOT_SHORTENED = r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\.[a-z])(?<!\bvs)"
_END = re.compile(rf"\n|[。！？•]|\s-\s|(?:[!?]|{_NOT_SHORTENED}\.)[\"”’]?\s+(?![\d\s])")


def sentences(text: str) -> list[str]:
    return _END.split(_WRAPPED.sub(" ", text.replace("\r\n", "\n")))
