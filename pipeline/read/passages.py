"""A passage either defines some names, or is prose that may mention them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.read.names import Name


class Part(NamedTuple):
    """A paragraph, a cell or a line of code."""

    line: int
    text: str
    label: str = ""  # a table's column, or one of the labels below


CODE = "<code>"
VALUE = "<value>"  # a nested entry that starts with one of the values that its parent takes
MEMBER = "<member>"  # the name of a nested entry that is a passage of its own


@dataclass(slots=True)
class Passage:
    line: int
    parts: list[Part]
    names: tuple[Name, ...] = ()
    signature: str = ""
    trail: tuple[str, ...] = ()  # the headings above it
    under: tuple[Name, ...] = ()  # the commands above it, outermost first
    weak: bool = False  # a heading that only includes the name, a synopsis, a tag, or a flag's value
    foreign: bool = False  # under the tab of another product
    follows: list[Part] = field(default_factory=list)  # the list that it leads in to
    skipped: tuple[str, ...] = ()  # the headings passed since the passage before it

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.signature, *(part.text for part in self.parts)]))
