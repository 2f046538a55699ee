"""English function words, contractions, plurals and the scope of a negation."""
# ruff: noqa: SIM905

from collections.abc import Iterator, Sequence

NEGATORS = frozenset(
    "not no never neither nor without nothing none hardly barely scarcely except excluding avoid "
    "avoiding".split()
)
# These negate one word, not the rest of the clause.
_PREFIXES = frozenset({"non", "less"})
_CONTRASTS = frozenset("but yet though although however whereas while because instead just".split())
_NEGATING_PAIRS = frozenset(
    tuple(pair.split("_"))
    for pair in "anything_but everything_but rather_than instead_of far_from other_than".split()
)
_NOT_NEGATING_PAIRS = frozenset(
    tuple(pair.split("_"))
    for pair in "not_only not_just not_merely not_wait no_doubt no_wonder no_matter".split()
)
# "Nothing formal for a wedding" still asks for a wedding.
_NEW_TOPICS = frozenset({"for", "with"})

FILLERS = (
    NEGATORS
    | _PREFIXES
    | _CONTRASTS
    | frozenset(
        """a an the this that these those some any each every all both either such other another
        i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
        himself she her hers herself it its itself they them their theirs themselves
        who whom whose which what when where why how there here something anything everything
        someone anyone everyone somebody anybody everybody
        am is are was were be been being do does did doing have has had having get gets got
        will would shall should can could may might must let gonna wanna gotta
        and or if then than as so of to in on at by for with from into onto about upon within
        through during until since between among via per etc
        very really quite too rather somewhat slightly fairly extremely overly totally absolutely
        more most much also even only merely still ever again actually maybe perhaps kinda sorta
        like please want wants need needs look looks looking feel feels feeling vibe vibes
        font fonts typeface typefaces oh ah uh um er hmm""".split()
    )
)

_CLITICS = frozenset({"s", "d", "ll", "m", "re", "ve"})
_BARE_NEGATIVES = frozenset(
    "cannot cant wont dont doesnt didnt isnt arent wasnt werent aint hasnt havent hadnt couldnt "
    "wouldnt shouldnt".split()
)
_PLURAL_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man"))


def uncontracted(word: str) -> str:
    """What carries the meaning of a lower-case word: isn't is not, and cat's is cat."""
    if word.endswith("n't") or word in _BARE_NEGATIVES:
        return "not"
    stem, _, clitic = word.rpartition("'")
    if not stem or clitic not in _CLITICS:
        return word
    return stem + clitic if stem.isdigit() else stem


def singulars(word: str) -> Iterator[str]:
    """What `word` might be the plural of, likeliest first."""
    for ending, singular in _PLURAL_ENDINGS:
        if word.endswith(ending) and not word.endswith("ss") and len(word) > len(ending) + 1:
            stem = word.removesuffix(ending)
            if ending != "es" or stem.endswith(("s", "x", "z", "ch", "sh", "o")):
                yield stem + singular


def plurals(word: str) -> tuple[str, ...]:
    """What the plural of `word` might be."""
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return (word + "es",)
    return (word + "s", word[:-1] + "ies") if word.endswith("y") else (word + "s",)


def negation(words: Sequence[str], hyphened: Sequence[bool]) -> list[tuple[bool, bool]]:
    """Whether each word of a clause is a filler, and whether it is negated.

    `hyphened[n]` says that a hyphen ties word n to the next, as in "no-frills wedding".
    """
    marks = []
    clause = single = chained = spent = False
    for place, word in enumerate(words):
        before = (words[place - 1] if place else "", word)
        after = (word, words[place + 1] if place + 1 < len(words) else "")
        filler = word in FILLERS or after in _NEGATING_PAIRS or before in _NOT_NEGATING_PAIRS
        if hyphened[place] and after[1] == "free":
            single = True
        filler = filler or (word == "free" and place > 0 and hyphened[place - 1])
        marks.append((filler, not filler and clause != single))
        if not filler:
            single, spent = False, True
        elif word in _PREFIXES:
            single = True
        elif before in _NEGATING_PAIRS or (word in NEGATORS and after not in _NOT_NEGATING_PAIRS):
            # "Not without charm" has charm.
            clause = not (clause and not spent and word == "without")
            chained, spent = hyphened[place], False
        elif word in _CONTRASTS or (spent and word in _NEW_TOPICS):
            clause = single = False
        if chained and spent and not hyphened[place]:
            clause = chained = False
    return marks
