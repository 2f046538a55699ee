"""Read what a notice grants or bans.

Naming a licence is not granting it. A sentence grants one only if it is the licence's name alone,
or says that the font is under it, and every other word is accounted for. A ban needs no such form.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from fontsearch.fontfiles import licence_names as names

_NAME = "\ue000"
"""Stands for a licence's name in a sentence."""
_WHOLE = "\ue001"
"""Followed by a place in WHOLE_TEXTS, stands for that text."""
_LONGEST_GRANT = 600

_ADDRESS = r"(?:\bhttps?://|\bwww\.)[^\s<>()\[\]\"']*[^\s<>()\[\]\"'.,;]"
# Only a licence's own site stands for it: any page may have "ofl" in its address.
_LICENCE_SITES = (
    r"sil|openfontlicense|gnu|fsf|apache|creativecommons|opensource|spdx|unlicense|ubuntu|"
    r"1001fonts|dejavu|gust|tug"
)
_WRAPPED = (
    r"(?i)(?:[,-]|\b(?:a|an|and|as|by|from|in|is|no|not|of|on|or|the|to|under|with|"
    r"sil|open|open font|gnu|general|public))$"
)
_BOTH_USES = (
    r"(personal|non ?commercial(ly)?)( use)?,? ?(and|&|or|as well as|/) ?(for )?commercial(ly)?|"
    r"commercial(ly)?( use)? (and|&|or) (for )?(personal|non ?commercial(ly)?)"
)
_NO_COMMERCE = (
    r"personal ?use ?only|only (free )?for (personal|private)|\bnon ?commercial|\bno commercial|"
    r"for (personal|private|educational|academic) (use|purposes?|projects?)\b|"
    r"(\bnot|n't|cannot|never) (\w+ ){0,4}(for|in) (any )?commercial|"
    r"(\bnot|n't|cannot|never) (\w+ ){0,4}commercially|"
    r"commercial (use|usage)[^.!]{0,20}(prohibited|forbidden|not allowed|not permitted|requires)|"
    r"commercial (use|usage) ?: ?no\b|(buy|purchase)[^.!]{0,30}commercial|商用利用は?(不可|禁止)"
)
_TRIAL = (
    r"\b(demo|trial|evaluation) (version|font|copy|licen[sc]e|only|use|purposes)|"
    r"\bis (only |just )?an? (free )?(demo|trial)\b|\bfor (evaluation|trial)\b|"
    r"\bfor testing( purposes)? only|(^|\n)(free )?(demo|trial)\W*$"
)
# Terms that no free licence has, so that one named beside them cannot be the whole story.
_OBJECTION = (
    r"\b(proprietary|eula|prohibited|forbidden|unlicensed|shareware|revoked|withdrawn)\b|"
    r"end user licen[sc]e|without (\w+ ){0,4}(permission|consent)|\bno (re)?distribution|"
    r"(\bnot|n't|cannot|never) (\w+,? ){0,4}((re ?)?distribut|cop(y|ied)\b|modif|embed|share)|"
    r"\b(buy|bought|purchas\w+|pay|paid|obtain a(?! copy))\b[^.!\n]{0,40}licen[sc]|"
    r"licen[sc]e[^.!\n]{0,20}\b(required|needed|purchased|bought|fee)\b|"
    r"(\bnot|n't) (a )?(free|open source)\b|for commercial (use|licen\w+)[^.!\n]{0,20}contact|"
    r"(\bnot|n't) (apply|cover)\b"
)
_DENIAL = (
    r"\b(not|no(?! rfn| deriv)|non|never|neither|nor|cannot|without|unlike|instead|rather)\b|n't\b"
)
_BORROWING = (
    r"\b(based|derived|derivative|inspired|adapted|taken|borrowed|imported|contains?|includes?|"
    r"incorporates?|uses|portions?|parts|some|third party|similar|compatible|original(ly)?)\b"
)
_CONDITION = (
    r"\b(if|only|after|when|once|until|except|unless|but|will|would|might|soon|was|were|"
    r"formerly|previously|must|requir\w+|buy|purchase|donations?|donate|demo)\b|\?"
)
# What the licences' own recommended notices add.
_STOCK = (
    r"you may not use this file except in compliance with the license|"
    r"(you )?(can|may) redistribute (it|them) and/or modify (it|them)|\(at your option\)|"
    r"as published by the free software foundation|(?<=\d) only\b|with reserved font names?.*|"
    r"all rights reserved|you must accept|to use this product|^(この|本)フォントは|"
    r"(の(もと|下)で|に基づき|で)(配布|公開|提供|ライセンス)(されています|しています|します)"
)
# Sentences of the GPL's recommended notice that name it and say nothing of the font.
_IN_PASSING = ("you should have received", "as a special exception", "this exception does not")
_FILLER = (
    r"a|an|and|or|the|of|licen[sc](e[sd]?|ing)|versions?|ver|v|v?\d+c?|later|any|either|both|"
    r"with|fonts?|exception|see|for|details|more|information|at|faq|available|is|this|also|"
    r"copied|below|sil|gnu|international|unported|generic|universal|public|rfn|no|free|open|"
    r"source|software|spdx|identifier|terms|conditions|txt|md|html|dual|uses?|projects|purposes|"
    r"\d+ february|100|under|mit|x11|agreement|attribution|share alike|derivatives|google"
)
_SELF = (
    r"these|it|they|my|our|its|typefaces?|family|files?|program|work|computer|are|has|have|been|"
    r"hereby|now|may|can|be|used|you|i|we|release[sd]?|distribut(ed|ion)|published|provided|"
    r"offered|shared|granted|made|freely|modified|placed|dedicated|donated|comes?|all|completely"
)
_NOT_FONTS = r"\b(code|scripts?|tools?|documentation|site|website|images?|icons?|glyphs?|other)\b"
_LINK = r"\b(under|subject to|covered by|governed by|in|into|to|is|are)\b|(?<=licen[sc]e) ?:"
_CREDIT = r"^\W*(copyright|\(c\)|©|(created|designed|made) by)"
_ASIDE = r"\b(by|so|see|meaning|copyright|you (can|may|are)|feel free|which (means|is available))\b"


class Notice(NamedTuple):
    grant: str | None
    """A licence that allows commercial use."""
    ban: str | None
    """One that does not."""
    objects: bool
    """It says something that rules out a free licence stated elsewhere."""
    sentences: tuple[str, ...]
    """Its own, in lower case, without the whole texts of licences."""
    subjects: frozenset[str]
    """What its grants call the font, if anything."""


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


@lru_cache(maxsize=64)
def _wording(text: str) -> tuple[str, tuple[str, ...], bool, str | None]:
    """What is the same for every family beside a file: its own words, an objection and a ban."""
    flat = _flatten(text)
    own = _either_use(_without_whole_texts(flat))
    sentences = tuple(filter(None, map(str.strip, own.split("\n"))))
    ban = _ban(flat if _plain_texts(sentences) else own)
    return own, sentences, bool(re.search(_OBJECTION, own)), ban


@lru_cache(maxsize=4096)
def _form(sentence: str) -> tuple[str, list[str]]:
    return names.replace_names(re.sub(_STOCK, "", sentence), _NAME)


@lru_cache(maxsize=256)
def read_notice(text: str, family: str | None = None) -> Notice:
    """With `family`, a licence that is granted for a font of another name does not count."""
    own, sentences, objects, ban = _wording(text)
    stated, bare = list[list[str]](), list[list[str]]()
    doubted, subjects = set[str](), set[str]()
    borrowed = quoting = False
    for sentence in sentences:
        if sentence.startswith(_WHOLE):
            form, licences = "", [names.WHOLE_TEXTS[int(sentence[1:])][0]]
        elif family and words_of(sentence) == words_of(family):
            continue
        else:
            form, licences = _form(sentence)
        if names.SITE_PERSONAL in licences:
            ban = names.SITE_PERSONAL
        if licences and not quoting and not sentence.startswith(_IN_PASSING):
            subject, points_here = _subject(form), re.search(r"\b(this|these)\b", form)
            if subject is not None and _is_this_font(subject, family, form, own):
                # After "Based on X.", a grant is as likely X's unless it says otherwise.
                if not borrowed or subject or points_here:
                    (bare if _is_filler(form) and "under" not in form else stated).append(licences)
                    subjects.add(subject)
            elif re.search(_DENIAL, form):
                objects = True
            elif (subject and not points_here) or re.search(f"{_BORROWING}|{_CONDITION}", form):
                doubted.update(licences)
        borrowed = bool(re.search(_BORROWING, form))
        quoting |= borrowed and bool(re.search("following|:$", form))
    offers = stated + [offer for offer in bare if doubted.isdisjoint(offer)]
    grant = None if ban or objects else _choose(offers, own)
    return Notice(grant, ban, objects, sentences, frozenset(subjects - {""}))


def _flatten(text: str) -> str:
    """Lower case, with a sentence or a heading on each line and addresses cut down to names."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    text = re.sub("[\u00ad\u200b-\u200f\u2060\ufeff\ue000\ue001]", "", text)
    text = re.sub("[\u2010-\u2015\u2043\u2212\u2e3a\u2e3b\u30fc]", "-", text)
    joined, previous, gap = [], "", False
    for line in text.splitlines():
        line = line.strip().strip("#%*=>").strip().lstrip("- ")
        if line:
            runs_on = re.search(_WRAPPED, previous[-12:]) or (line[0].islower() and not gap)
            joined += [" " if runs_on else "\n", line]
        previous, gap = line or previous, not line
    text = re.sub(_ADDRESS, _address, "".join(joined))
    text = re.sub(r"(?<=[.!?])[^\S\n]+(?=[^a-z\d\s])|(?<=。)", "\n", text)
    return re.sub(r" ?\n\s*", "\n", _spaced(text)).strip()


def _spaced(text: str) -> str:
    return re.sub(r"(?:[^\S\n]|[_*=`-])+", " ", text.lower())


def _address(match: re.Match[str]) -> str:
    address = _spaced(match[0])
    licences = names.replace_names(address, "")[1]
    if licences and re.match(rf"(https?://)?[^/]*\b({_LICENCE_SITES})\b", address):
        return f" {licences[0].upper()} License "
    return _ban(address) or ""


def _without_whole_texts(text: str) -> str:
    for place, (_, *edges) in enumerate(names.WHOLE_TEXTS):
        start, end = (re.compile(edge.replace(" ", r"\s")) for edge in edges)
        pieces, position = [], 0
        while (first := start.search(text, position)) and (last := end.search(text, first.end())):
            pieces += [text[position : first.start()], f"\n{_WHOLE}{place}\n"]
            position = last.end()
        text = "".join(pieces) + text[position:]
    return text


def _plain_texts(sentences: tuple[str, ...]) -> bool:
    """People add "non-commercial" to the short licences. The long ones use the word themselves."""
    quoted = (names.WHOLE_TEXTS[int(s[1:])][0] for s in sentences if s.startswith(_WHOLE))
    return not any(re.search("GPL|GFDL|IPA|CC0|Unlicense|mplus", licence) for licence in quoted)


def _ban(text: str) -> str | None:
    if commons := names.non_commercial_commons(text):
        return commons
    if re.search(rf"{_NO_COMMERCE}|\bby\W{{0,3}}nc\b", _either_use(text.replace("\n", " "))):
        return names.PERSONAL
    return names.TRIAL if re.search(_TRIAL, text) else None


def _either_use(text: str) -> str:
    return re.sub(_BOTH_USES, "either", text)


def _is_filler(text: str) -> bool:
    return not _unexplained(text, _FILLER)


def _unexplained(text: str, known: str) -> str:
    return " ".join(words_of(re.sub(rf"\b({known})\b", " ", text)))


def _subject(form: str) -> str | None:
    """What the sentence puts under the licence: a name, "" for the font itself, or None."""
    doubt = f"{_DENIAL}|{_BORROWING}|{_CONDITION}"
    if len(form) > _LONGEST_GRANT or re.search(doubt, form):
        return None
    if _is_filler(form):
        return ""
    head, _, tail = form.partition(_NAME)
    if not _is_filler(re.split(_ASIDE, tail)[0]):
        return None
    links = [link for link in re.finditer(_LINK, head) if _is_filler(head[link.end() :])]
    if re.match(_CREDIT, head):
        marked = re.search(r"[,;(|] ?(sil |gnu )?$", head) and _is_filler(tail)
        return "" if marked or any(link[0] in ("under", ":") for link in links) else None
    if not links:
        return None
    subject = re.sub(r"(\bby |\bcopyright|©|\(c\)).*", "", head[: links[0].start()])
    return _unexplained(subject, f"{_FILLER}|{_SELF}")


def _is_this_font(subject: str, family: str | None, form: str, text: str) -> bool:
    if not subject:
        return True
    if family is None:
        is_a_name = re.match(rf"{re.escape(subject)} (is|are) ", form) and len(subject.split()) <= 3
        return bool(is_a_name) and not re.search(f"{_BORROWING}|{_NOT_FONTS}", text)
    return set(subject.split()) <= {*words_of(family), "".join(words_of(family))}


def _choose(offers: list[list[str]], text: str) -> str | None:
    """Licences named together are a choice, so the first is taken. Named apart, all may apply."""
    informal = (names.FREEWARE, names.PUBLIC_DOMAIN)
    chosen = [min(offer, key=informal.__contains__) for offer in offers]
    formal = [licence for licence in chosen if licence not in informal]
    if not formal:
        # These have no text of their own, so whatever else is said is part of the terms.
        return None if re.search(f"{_DENIAL}|{_CONDITION}", text) else next(iter(chosen), None)
    if "OFL-1.0" in formal:
        return "OFL-1.0"
    return next((licence for licence in formal if re.search("GPL|-ND|MPL", licence)), formal[0])
