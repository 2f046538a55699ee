"""Japanese inflections, as the endings that may follow a stem, and its function words."""
# ruff: noqa: SIM905

from functools import cache
from typing import NamedTuple


class Kind(NamedTuple):
    part: str
    ending: str = ""
    """That of the dictionary form."""


# A godan verb's endings in the a, i, u, e and o rows, then its te and ta forms.
_GODAN = {
    "u": "わ い う え お って った",
    "k": "か き く け こ いて いた",
    "iku": "か き く け こ って った",
    "g": "が ぎ ぐ げ ご いで いだ",
    "s": "さ し す せ そ して した",
    "t": "た ち つ て と って った",
    "nu": "な に ぬ ね の んで んだ",
    "b": "ば び ぶ べ ぼ んで んだ",
    "m": "ま み む め も んで んだ",
    "r": "ら り る れ ろ って った",
}
KINDS = {
    "n": Kind("noun"),
    "na": Kind("adjective"),
    "adv": Kind("adverb"),
    "exp": Kind("expression"),
    "int": Kind("interjection"),
    "fn": Kind("function"),
    "i": Kind("adjective", "い"),
    "v": Kind("verb", "る"),
    "suru": Kind("verb", "する"),
} | {kind: Kind("verb", rows.split()[2]) for kind, rows in _GODAN.items()}

Endings = dict[str, bool]
"""Each ending, and whether it is negative."""


def _plain(forms: str) -> Endings:
    return dict.fromkeys(forms.replace("-", "").split(" "), False)


def _after(prefixes: str, endings: Endings) -> Endings:
    return {first + rest: no for first in _plain(prefixes) for rest, no in endings.items()}


_NAI = dict.fromkeys("ない なかった なかったら なくて なく なさそう ないで".split(), True)
_MASEN = dict.fromkeys(("ません", "ませんでした"), True)
_ADJECTIVE = (
    _plain("い かった かったら かったり くて ければ く そう さ げ すぎ すぎる すぎた すぎて 過ぎる")
    | _after("く すぎ 過ぎ", _NAI)
    | _after("すぎ 過ぎ", {"ず": True, "ずに": True})
    | _after("くあり", _MASEN)
)
_AFTER_I = _plain("- ます ました まして ましょう ながら そう なさい すぎる")
_AFTER_I |= _MASEN | _after("た", _ADJECTIVE)
_AFTER_A = _NAI | {"ず": True, "ずに": True} | _plain("なければ なきゃ なくちゃ")
_SIMPLE = _plain("る た たら たり て れば よう ろ ちゃう ちゃった") | _AFTER_I | _AFTER_A
_AFTER_TE = _plain("-") | _after("い -", _plain("る た て ます ました") | _NAI | _MASEN)
_ICHIDAN = _SIMPLE | _after("て", _AFTER_TE)


@cache
def endings(kind: str) -> Endings:
    if kind in _GODAN:
        a, i, u, e, o, te, ta = _GODAN[kind].split()
        potential = _after(e, _plain("- ば る た ます") | _NAI | _MASEN)
        forms = potential | _plain(f"{u} {o}う {ta} {ta}ら {ta}り") | _after(te, _AFTER_TE)
        return forms | _after(i, _AFTER_I) | _after(a, _AFTER_A) | _after(f"{a}れ {a}せ", _ICHIDAN)
    if kind == "suru":
        return _plain("する すれば") | _after("し され させ", _ICHIDAN)
    if kind == "v":
        return _ICHIDAN | _after("られ させ", _ICHIDAN)
    return _ADJECTIVE if kind == "i" else _plain("-")


_PARTICLES = (
    "は が を に へ と で の も や か ね よ な わ ぞ ぜ さ ん お ご から まで より など って "
    "とか だけ しか ばかり くらい ぐらい ほど でも では には とは にも なの のは のが けど "
    "けれど だけど のに ので かな よね だ です でした だった である でしょう だろう なら じゃ "
    "んだ んです ください ございます よう ような そう みたい こと もの ため とき 的 風 調 系 感 "
    "感じ 雰囲気 フォント 書体 字体 たち 達 さん とても すごく とっても かなり ちょっと 少し "
    "もっと あまり あんまり 全然 本当に 超 やや もう なんて 向け 用 この その あの どの こんな "
    "そんな あんな という といった について として "
    # These look negative but deny nothing.
    "しかない かもしれない かもしれません に違いない ならない なりません いけない いけません "
    "たまらない しょうがない 仕方がない 仕方ない じゃないか ではないか じゃないですか "
    "だけでなく だけではなく"
)


@cache
def function_words() -> Endings:
    """Particles, copulas and light verbs, and whether each negates the word before it."""
    denials = (
        _NAI | _after("あり", _MASEN) | dict.fromkeys("無い 無く なし 無し 以外 抜き".split(), True)
    )
    light = _after("あ な", endings("r")) | _after("しま", endings("u")) | endings("suru")
    light |= _after("い でき すぎ 過ぎ くれ", _ICHIDAN) | _after("っぽ らし ほし 欲し", _ADJECTIVE)
    return light | _after("- で では じゃ", denials) | _plain(_PARTICLES)
