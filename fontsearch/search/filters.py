"""Each filter, once. The command's options, HTTP's parameters and the page's controls follow it.

The command imports this before it reads its options, so NumPy stays out of it.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_type_hints

from fontsearch.search.choices import WEIGHTS
from fontsearch.search.queries import TEXT_LIMIT

if TYPE_CHECKING:
    from fontsearch.search.facets import Facets, Mask

COMMON_STYLES = [
    *("sans serif", "serif", "slab serif", "script", "handwritten", "calligraphy", "brush"),
    *("display", "blackletter", "monospace", "typewriter", "pixel", "stencil", "outline"),
    *("capitals", "bold", "thin", "wide", "narrow", "italic"),
    *("humanist sans", "geometric sans", "grotesque", "rounded sans"),
    *("old style", "transitional", "didone", "mincho", "maru gothic"),
]


class Filter(NamedTuple):
    help: str
    label: str = ""
    """Of its control among the page's filters. With none, it has no control there."""
    keep: "Callable[[Facets, Any], Mask] | None" = None
    """The entries that pass, for a value that is set. By default, those with the filter's flag."""
    choices: "Callable[[Facets], list[str]] | None" = None
    """What that control offers. Without this it is a checkbox."""
    repeatable: bool = False
    """Values given one by one are joined with commas."""
    longest: int = 300


class Filters(NamedTuple):
    """Which fonts may be returned. Callers rely on the order, so a new filter goes last."""

    text: Annotated[
        str | None,
        Filter("Keep fonts that draw this.", keep=lambda f, t: f.drawing(t), longest=TEXT_LIMIT),
    ] = None
    style: Annotated[
        str | None,
        Filter(
            "Keep fonts with this tag, such as serif. Given several, they need them all.",
            "Style",
            lambda facets, styles: facets.styled(styles.split(",")),
            lambda facets: [style for style in COMMON_STYLES if style in facets.names("styles")],
            repeatable=True,
        ),
    ] = None
    script: Annotated[
        str | None,
        Filter(
            "Keep fonts with this script, such as greek.",
            "Script",
            lambda facets, script: facets.in_script(script),
            lambda facets: facets.names("scripts"),
        ),
    ] = None
    commercial: Annotated[
        bool, Filter("Keep fonts known to allow commercial use.", "Commercial use")
    ] = False
    on_disk: Annotated[bool, Filter("Keep fonts whose files are here.", "On disk")] = False
    not_forbidden: Annotated[bool, Filter("Keep fonts not known to forbid commercial use.")] = False
    embeddable: Annotated[bool, Filter("Keep fonts that a subtitle file may carry.")] = False
    min_legibility: Annotated[
        float, Filter("Keep fonts this legible, from 0 to 1.", keep=lambda f, n: f.legible(n))
    ] = 0.0
    source: Annotated[
        str | None,
        Filter(
            "Keep fonts from this source: mine, catalogue, or a name that `sources` lists.",
            "Source",
            lambda facets, names: facets.from_sources(names.split(",")),
            lambda facets: facets.sources(),
            repeatable=True,
        ),
    ] = None
    weight: Annotated[
        str | None,
        Filter(
            "Keep fonts that come in this weight, such as 600 or semibold, and show it.",
            "Weight",
            lambda facets, weight: facets.weighing(weight),
            lambda _: list(WEIGHTS),
        ),
    ] = None
    variable: Annotated[
        bool, Filter("Keep variable fonts.", "Variable", lambda facets, _: facets.variable())
    ] = False
    designer: Annotated[
        str | None,
        Filter("Keep fonts by this designer or foundry.", "Designer", lambda f, name: f.by(name)),
    ] = None
    language: Annotated[
        str | None,
        Filter(
            "Keep fonts with the letters of this language, such as polish or pl.",
            "Language",
            lambda facets, language: facets.writing(language),
            lambda facets: facets.languages(),
        ),
    ] = None


_HINTS = get_type_hints(Filters, include_extras=True)
FILTERS: dict[str, Filter] = {name: hint.__metadata__[0] for name, hint in _HINTS.items()}
NO_FILTERS = Filters()


def parameter(name: str) -> tuple[Any, Any]:
    """A filter's type and default, as an option or a parameter."""
    kind = list[str] | None if FILTERS[name].repeatable else _HINTS[name].__origin__
    return kind, getattr(NO_FILTERS, name)


def from_parameters(given: Mapping[str, Any]) -> Filters:
    return Filters._make(
        (",".join(given[name] or []) or None) if each.repeatable else given[name]
        for name, each in FILTERS.items()
    )
