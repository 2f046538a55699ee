"""Decide which emotion, if any, each sentence's font stands for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from fontsearch.captions.styling.corrections import Draft
from fontsearch.captions.styling.sensitivity import NORMAL, threshold
from fontsearch.captions.styling.sentences import sentences

QUIET = "neutral"
MOST_EMOTIONS = 4

# How likely an emotion must be before a sentence leaves the quiet font, usually and when eager.
# The models' probabilities are class-balanced, while most real talk is neutral, so they have to say
# more. The words' model puts every doubtful emotion just above neutral.
_SURE = {"text": (0.6, 0.45), "voice": (0.6, 0.35), "given": (0.5, 0.3), "corrected": (0.4, 0.4)}
_CERTAIN = 0.99


def give_roles(
    drafts: Sequence[Draft], pinned: Collection[str], every_cue: bool | None
) -> list[list[Draft]]:
    """The groups of drafts that share a font. A draft left with no role is searched for alone.

    With `every_cue=None`, a cue that was styled before is styled the same way again.
    """
    groups: list[list[Draft]] = []
    for sentence in sentences([draft.cue for draft in drafts]):
        members = [d for d in drafts[sentence.start : sentence.stop] if not _alone(d, every_cue)]
        if members:
            _give_role(members)
            groups += [list(group) for _, group in groupby(members, lambda draft: draft.role)]
    _limit_roles(groups, pinned)
    return groups


def role_of(draft: Draft) -> str:
    """The emotion whose pins apply, once fonts have been chosen."""
    return draft.role or _likeliest(emotion_of(draft))


def emotion_of(draft: Draft) -> Mapping[str, float]:
    return draft.cue.emotion or {QUIET: 1.0}


def _alone(draft: Draft, every_cue: bool | None) -> bool:
    was_alone = draft.cue.origin is not None and draft.cue.origin.role is None
    return draft.sensitivity > 0 and (was_alone if every_cue is None else every_cue)


def _likeliest(emotion: Mapping[str, float]) -> str:
    return max(emotion, key=lambda name: (emotion[name], name == QUIET))


def _give_role(sentence: list[Draft]) -> None:
    """One role for the sentence, decided by the user's corrections if there are any."""
    corrected = [draft for draft in sentence if draft.emotion_from == "corrected"]
    voters = corrected or sentence
    weights = [len(draft.cue.text) for draft in voters]
    mean: defaultdict[str, float] = defaultdict(float)
    for draft, weight in zip(voters, weights, strict=True):
        for name, probability in emotion_of(draft).items():
            mean[name] += probability * weight / sum(weights)
    sensitivity = NORMAL if corrected else sentence[0].sensitivity
    if sensitivity > NORMAL:
        # An emotion that is likely enough then wins even where neutral is likelier.
        mean[QUIET] = 0
    best = _likeliest(mean)
    needed = min(threshold(*_SURE[draft.emotion_from], sensitivity) for draft in voters)
    sure = mean[best] >= needed - 1e-9
    for draft in sentence:
        draft.role = best if sure else QUIET
    for draft in corrected:
        if max(emotion_of(draft).values()) >= _CERTAIN:
            draft.role = _likeliest(emotion_of(draft))


def _limit_roles(groups: list[list[Draft]], pinned: Collection[str]) -> None:
    """A classifier of many emotions gets fonts for its commonest few."""
    counts = Counter(group[0].role for group in groups if group[0].role != QUIET)
    kept = {*pinned, *(role for role, _ in counts.most_common(MOST_EMOTIONS))}
    for group in groups:
        if group[0].role not in kept and all(d.emotion_from != "corrected" for d in group):
            for draft in group:
                draft.role = QUIET
