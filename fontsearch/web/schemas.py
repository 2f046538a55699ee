"""What the font endpoints take and give. The OpenAPI description is made from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model, model_validator

from fontsearch.search.filters import FILTERS, Filters, from_parameters, parameter
from fontsearch.web.limits import LONGEST_NAME, MOST_RESULTS

Top = Annotated[int, Field(ge=1, le=MOST_RESULTS, description="How many to list.")]
FontName = Annotated[str, Field(max_length=LONGEST_NAME, description="A name or an id.")]


class Parameters(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, object]) -> dict[str, object]:
        """A form sends its empty fields too, as in `top=`."""
        return {name: value for name, value in given.items() if value != ""}


def _filter_field(name: str) -> Any:
    kind, default = parameter(name)
    return kind, Field(default, description=FILTERS[name].help)


_Filtering = create_model("Filtering", **{name: _filter_field(name) for name in FILTERS})


class Listing(_Filtering, Parameters):  # type: ignore[misc, valid-type]
    top: Top = 10
    faces: bool = Field(False, description="Add what a page needs to draw each result.")

    def filters(self) -> Filters:
        return from_parameters(dict(self))


class Search(Listing):
    emotion: list[str] = Field([], description="Words with weights: happy=0.7,sad=0.3")
    phrase: str = Field("", description="A subject or a description.")
    method: Literal["default", "paper"] = Field("default", description="How to score.")


class OneFont(Parameters):
    font: FontName


class Similar(Listing):
    font: FontName


class OneFile(OneFont):
    style: str = Field("", max_length=LONGEST_NAME, description="By default, the first on disk.")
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
    source: str | None = Field(description="This server's address of the file, if it is on disk.")
    file_name: str | None = Field(description="The name under which that file is saved.")
    picture: str | None = Field(description="Otherwise its specimen, as a data: address.")
    downloadable: bool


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
    style: str | None = Field(description="The family's style that fits best.")
    face: Face | None = Field(None, description="With faces=true.")


class Results(BaseModel):
    results: list[Result] = Field(description="Best first.")
    reading: dict[str, list[str] | dict[str, str]] = Field(
        {}, description="Of a search: how its phrase was read, as `fontsearch query` reports it."
    )
    ignored: list[str] = Field([], description="With faces=true: the phrase's unknown words.")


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
    choices: list[str] | None = Field(description="What to offer. Null for a switch.")


class Summary(BaseModel):
    fonts: int = Field(description="How many families the index holds.")
    styles: list[str] = Field(description="What `style` can be.")
    scripts: list[str] = Field(description="What `script` can be.")
    filters: list[Control] = Field(description="The filters that the page shows.")


class Problem(BaseModel):
    error: str = Field(description="The input, the cause and the remedy.")
