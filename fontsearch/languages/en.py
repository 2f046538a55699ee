"""English."""

from fontsearch.languages.base import BreakModel, Language
from fontsearch.languages.units import Unit

_TELLING = """
    about and are be been but can could did from going got has have hello here how it its just know
    like ll my not now of our really right she should thank that the their them then there these
    they think this today uh very welcome were what when where which who why with would yeah you
    your
"""
_ALSO_FOREIGN = "a as at for i in is on so to was we"
_POINTS = dict.fromkeys(_TELLING.split(), 1.0) | dict.fromkeys(_ALSO_FOREIGN.split(), 0.5)

LANGUAGE: Language = Language(
    "en",
    aliases=("eng", "english"),
    break_model=BreakModel("uh", Unit("So", " "), (1, 1), cased=True, inner_prefix="##"),
    judges_emotion=True,
    code_switching=True,
    evidence=lambda text: sum(_POINTS.get(word, 0) for word in LANGUAGE.runs(text.lower())[1::2]),
)
