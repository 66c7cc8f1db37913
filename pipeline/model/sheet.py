"""A cheat sheet. Fields that docfresh does not know are allowed, and never touched."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain, count
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    WrapValidator,
    field_validator,
    model_validator,
)

from pipeline.model.urls import check_url, source_name


class LocalFile(str):
    """A path or a glob from config.yaml. Only a source of this type is read from disk, and no sheet can write one."""


Url = Annotated[str, AfterValidator(check_url)]
Cited = Annotated[Url, WrapValidator(lambda text, as_url: text if isinstance(text, LocalFile) else as_url(text))]
SHEET_ID = r"^[A-Za-z0-9]([A-Za-z0-9._-]{0,78}[A-Za-z0-9_])?$"  # names a folder, so no slash or leading dot


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)


class SheetRow(_Open):
    cmd: str = Field(pattern=r"\S", max_length=2000, description="What a user types.")
    desc: Annotated[str, BeforeValidator(lambda text: "" if text is None else text)] = Field(
        default="", max_length=20_000, description="What it does; names go in `backticks`."
    )


class Sentence(SheetRow):
    """A row in running text: `desc` is the sentence, and `cmd` the names in it."""

    JOINT: ClassVar[str] = " · "


class Group(_Open):
    title: str | None = None
    rows: list[SheetRow]


class Section(_Open):
    id: str = Field(min_length=1)
    title: str | None = None
    lede: str | None = None
    sources: list[Cited] = Field(default=[], description="The pages that back this section's rows.")
    groups: list[Group]

    @property
    def source_names(self) -> list[str]:
        return list(dict.fromkeys(map(source_name, self.sources)))


class Place(NamedTuple):
    """Where a row is: indexes into `sections`, `groups` and `rows`."""

    section: int
    group: int
    row: int

    @property
    def path(self) -> list[str | int]:
        return ["sections", self.section, "groups", self.group, "rows", self.row]


class Prose(NamedTuple):
    """A lede or a note."""

    label: str  # what a message calls it
    section: str | None
    text: str
    path: list[str | int]  # as an edit has it; empty for a note that is a list


class RowCell(NamedTuple):
    """One cell of a table's row, beside its cmd."""

    heading: str
    text: str
    start: int  # of its text in the row's description; -1 if that leaves it out
    is_main: bool  # it says what the row does

    @property
    def end(self) -> int:
        return self.start + len(self.text) if self.start >= 0 else -1


class SheetOrigin(NamedTuple):
    """What the file tells beside the rows."""

    file: str = ""
    lines: Sequence[int] = ()  # of each row
    programs: Sequence[str] = ()
    watched: Sequence[int] = ()  # lines of a Markdown or text file
    unwatched: Sequence[int] = ()
    keeps_date: bool = True  # `verify` writes the date into the file
    cells: Mapping[int, tuple[RowCell, ...]] = {}  # by row, where its description is more than the text of one cell
    in_context: Collection[int] = ()  # the rows that other text depends on, as it does on a line of a script


class Sheet(_Open):
    id: str = Field(pattern=SHEET_ID, description="Names the sheet in config.yaml and snapshots/.")
    name: str | None = None
    version: str | None = Field(default=None, description="The version of the program that the sheet describes.")
    last_verified: date | None = Field(default=None, alias="lastVerified")
    stale: bool | None = None
    sections: list[Section]
    _origin: SheetOrigin = PrivateAttr(default=SheetOrigin())

    @property
    def origin(self) -> SheetOrigin:
        return self._origin

    def found_in(self, origin: SheetOrigin) -> Self:
        self._origin = origin
        return self

    @field_validator("id")
    @classmethod
    def _can_name_a_folder(cls, value: str) -> str:
        if value.lower() in ("index.json", "notified.json"):
            raise ValueError("is the name of a file in snapshots/; choose another")
        return value

    @field_validator("last_verified", mode="before")
    @classmethod
    def _written_as_text(cls, value: object) -> object:
        if isinstance(value, int | float):
            raise ValueError('must be a date such as "2026-03-31"')
        return value

    @model_validator(mode="after")
    def _sections_differ(self) -> Self:
        seen: set[str] = set()
        for section in self.sections:
            if section.id in seen:
                raise ValueError(f'two sections have the id "{section.id}"')
            seen.add(section.id)
        return self

    @property
    def urls(self) -> dict[str, str]:
        """Each source's name, with the URL to fetch it from, or its `LocalFile`."""
        return {source_name(url): url for section in self.sections for url in section.sources}

    @property
    def prose(self) -> list[Prose]:
        ledes = ((number, each.id, each.lede) for number, each in enumerate(self.sections) if each.lede)
        found = [Prose(f'the lede of "{name}"', name, text, ["sections", n, "lede"]) for n, name, text in ledes]
        for key, value in (self.model_extra or {}).items():
            if key.lower().endswith(("note", "notes")):  # `headerNote`, `notes`
                texts = [text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)]
                found.append(Prose(key, None, " ".join(texts), [key] if isinstance(value, str) else []))
        return found

    def rows(self) -> Iterator[tuple[Place, Section, SheetRow]]:
        for s, section in enumerate(self.sections):
            for g, group in enumerate(section.groups):
                for r, row in enumerate(group.rows):
                    yield Place(s, g, r), section, row


def slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60].strip("-") or "sheet"


def unused_id(wanted: str, taken: Collection[str]) -> str:
    """A section id that is not taken: `wanted`, or else `wanted` with the section's number or a higher one."""
    numbered = (f"{wanted}-{number}" for number in count(len(taken) + 1))
    return next(name for name in chain([wanted], numbered) if name not in taken)
