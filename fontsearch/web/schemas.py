"""What the font endpoints take and give. The OpenAPI description is made from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model, model_validator

from fontsearch.search.filters import FILTERS, Filters, from_parameters, parameter
from fontsearch.search.queries import TEXT_LIMIT
from fontsearch.web.limits import LONGEST_NAME, MOST_PICKS, MOST_RESULTS
from fontsearch.web.samples import Sample, scripts_in

Top = Annotated[int, Field(ge=1, le=MOST_RESULTS, description="How many to list.")]
FontName = Annotated[str, Field(max_length=LONGEST_NAME, description="A name or an id.")]


class Parameters(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, object]) -> dict[str, object]:
        """A form sends its empty fields too, as in `top=`."""
        return {name: value for name, value in given.items() if value != ""}


class Drawing(Parameters):
    sample: str = Field("", max_length=TEXT_LIMIT, description="The text that faces draw.")
    paragraph: bool = Field(False, description="With no such text, they draw a paragraph.")
    show: list[str] = Field([], max_length=64, description="Scripts for stock words, best first.")
    reader: str = Field("", max_length=LONGEST_NAME, description="The user's own script.")

    def drawn(self, *scripts: str) -> Sample:
        wanted = filter(None, [*self.show, *scripts_in(self.sample), *scripts])
        return Sample(self.sample, self.paragraph, tuple(dict.fromkeys(wanted)), self.reader)


def _filter_field(name: str) -> Any:
    kind, default = parameter(name)
    return kind, Field(default, description=FILTERS[name].help)


_Filtering = create_model("Filtering", **{name: _filter_field(name) for name in FILTERS})


class Listing(_Filtering, Drawing):  # type: ignore[misc, valid-type]
    top: Top = 10
    faces: bool = Field(False, description="Add what a page needs to draw each result.")
    fold: bool = Field(False, description="Give one result for families that look the same.")

    def filters(self) -> Filters:
        return from_parameters(dict(self))


class Search(Listing):
    emotion: list[str] = Field([], description="Words with weights: happy=0.7,sad=0.3")
    phrase: str = Field("", description="A subject or a description.")
    method: Literal["default", "paper"] = Field("default", description="How to score.")
    browse: bool = Field(False, description="With nothing asked at all, list the best known.")


class OneFont(Parameters):
    font: FontName


class Described(OneFont, Drawing):
    pass


class Picks(Drawing):
    font: list[FontName] = Field([], max_length=MOST_PICKS, description="Names or ids.")
    style: list[FontName] = Field([], max_length=MOST_PICKS, description="One for each font.")


class Sheet(Picks):
    title: str = Field("Font shortlist", max_length=LONGEST_NAME, description="Its heading.")


class Similar(Listing):
    font: FontName


class OneStyle(OneFont):
    style: str = Field("", max_length=LONGEST_NAME, description="By default, the first.")


class OneFile(OneStyle):
    part: bool = Field(default=False, description="Cut it down to ASCII and `text`.")
    text: str = Field(default="", max_length=TEXT_LIMIT)
    desktop: bool = Field(False, description="Unpack WOFF and WOFF2 to a font that installs.")
    v: str = Field("", description="The version in a face's `source`, which lets it be cached.")


class Nearby(Parameters):
    word: str = Field("", description="List the tags nearest to this.")
    top: Top | None = Field(None, description="By default ten near a word, or else every tag.")


class Face(BaseModel):
    """One style of a family, as a page draws it."""

    style: str
    weight: int
    italic: bool
    axes: dict[str, float] = Field(description="For a variable font, this style's instance.")
    downloadable: bool
    source: str | None = Field(
        default=None, description="Where this server has a file that draws it."
    )
    text: str = Field(default="", description="What to draw with that file.")
    alphabet: str = Field(default="", description="The Latin letters and digits that it draws too.")
    lacks: str = Field(default="", description="The characters of the sample that it cannot draw.")
    picture: str | None = Field(
        default=None, description="With no source, a specimen as a data: address."
    )
    remarks: list[str] = Field(default=[], description="How what is shown falls short.")
    host: str | None = Field(
        default=None, description="Whom /api/fetch would ask, if that would help."
    )
    save: str | None = Field(
        default=None, description="The address of a desktop font, if it is on disk."
    )
    file_name: str | None = Field(default=None, description="The name under which that is saved.")
    preview: bool = Field(
        default=False, description="The file on disk is a bundled, cut-down copy."
    )


class TagScore(BaseModel):
    tag: str
    score: float


class Result(BaseModel):
    id: str
    name: str
    score: float
    tags: list[TagScore] = Field(description="The three that made the score.")
    license: str | None
    commercial: bool | None
    url: str | None = Field(description="The family's page.")
    file: str | None = Field(description="Its path on the server, if it is on disk.")
    preview: bool = Field(description="That file is a bundled, cut-down copy.")
    style: str | None = Field(description="The family's style that fits best.")
    face: Face | None = Field(None, description="With faces=true.")
    variants: list[str] = Field([], description="With fold=true: the families that it stands for.")


class Reading(BaseModel):
    """How the phrase was understood."""

    like: list[str]
    unlike: list[str]
    tags: list[str]
    refused: list[str]
    scripts: list[str]
    corrections: dict[str, str]
    unknown: list[str]
    letters: str = Field("", description="Those of names in it, which the results must draw.")


class Narrowing(BaseModel):
    """The characters of `text` that rule out many fonts."""

    characters: str
    fonts: int = Field(description="How many pass with them.")
    without: int = Field(description="How many would pass without them.")
    ignored: str = Field(description="Symbols that no font draws, which were left out.")


class Results(BaseModel):
    results: list[Result] = Field(description="Best first.")
    reading: Reading | None = None
    narrowing: Narrowing | None = None
    show: list[str] = Field([], description="With faces=true: the scripts that were asked for.")
    note: str = Field("", description="With faces=true: the narrowing, in words.")
    fonts: int | None = Field(None, description="With faces=true: the size of the index.")
    is_name: bool = Field(False, description="With faces=true: the phrase is a font's name.")
    ignored: list[str] = Field([], description="With faces=true: the phrase's unknown words.")


class Picked(BaseModel):
    id: str
    name: str
    license: str | None
    commercial: bool | None
    face: Face


class Shortlist(BaseModel):
    results: list[Picked]
    gone: list[str] = Field(description="Those that the index does not hold.")


class TagUse(BaseModel):
    tag: str
    fonts: int
    score: float | None = Field(description="The cosine to the word that was asked about.")


class Tags(BaseModel):
    tags: list[TagUse]


class Details(BaseModel):
    id: str
    name: str
    local_names: list[str] = Field(description="Its names in other languages.")
    tags: dict[str, float]
    form_tags: dict[str, float] = Field(description="These filter but do not score.")
    origins: dict[str, str] = Field(description="Where each tag came from.")
    author: str | None
    url: str | None
    license: str | None
    commercial: bool | None
    copyright: str | None
    scripts: list[str]
    legibility: float | None
    files: list[dict[str, Any]] = Field(description="As an export gives them.")
    former_names: list[str] = Field(description="The retired families that it replaces.")
    axes: dict[str, list[float]] = Field(description="Each variable axis's least and greatest.")
    popularity: float | None = Field(description="From 0 to 1, for the most used.")
    craft: float | None = Field(description="How well made it was labelled, from 0 to 1.")
    stands_in_for: dict[str, float] = Field(description="Well-known faces, and how closely.")
    same_latin_as: str | None = Field(description="A better-known family with its Latin letters.")
    unseen: bool = Field(description="Its letters are not tagged until it is downloaded.")
    characters: list[int] = Field(description="What its unread files draw: start, end, start...")
    character_sets: list[str] = Field(description="The national sets that those draw too.")
    faces: list[Face]


class Control(BaseModel):
    name: str = Field(description="The filter's parameter.")
    label: str
    choices: list[str] | None = Field(description="What to offer, if there is a list.")
    switch: bool = Field(description="It is on or off.")


class Summary(BaseModel):
    fonts: int = Field(description="How many families the index holds.")
    styles: list[str] = Field(description="What `style` can be.")
    scripts: list[str] = Field(description="What `script` can be.")
    filters: list[Control] = Field(description="The filters that the page shows.")


class Problem(BaseModel):
    error: str = Field(description="The input, the cause and the remedy.")
