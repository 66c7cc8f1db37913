"""A passage either defines some names, or is prose that may mention them."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline.read.names import Name


class Part(NamedTuple):
    """A paragraph, a cell or a line of code."""

    line: int
    text: str
    label: str = ""  # a table's column, or one of the labels below
    sequence: int = 0  # where the ordered list or the listing that it is in starts


CODE = "<code>"
HEAD = "<head>"  # the names that an entry defines, as written, with their arguments
HEADING = "<heading>"  # a title over other text: a heading, a tab, or the head of a table
VALUE = "<value>"  # a nested entry that starts with one of the values that its parent takes
MEMBER = "<member>"  # the name of a nested entry that is a passage of its own


@dataclass(slots=True, eq=False)
class Passage:
    line: int
    parts: list[Part]
    names: tuple[Name, ...] = ()
    signature: str = ""
    trail: tuple[str, ...] = ()  # the headings above it
    under: tuple[Name, ...] = ()  # the commands above it, outermost first
    weak: bool = False  # a heading that only includes the name, a synopsis, a tag, or a flag's value
    foreign: bool = False  # under the tab of another product
    is_heading: bool = False  # it starts at a heading, so its subheadings follow it
    sequence: int = 0  # as for a part
    leads_to: int = 0  # the last line of the list that it leads in to

    @property
    def label(self) -> str:
        """Its signature for a reader. One that ends at a name in brackets gets its closing bracket."""
        return self.signature + ")" * (self.signature.count("(") - self.signature.count(")"))

    @property
    def is_title(self) -> bool:
        """Whether the passage is a heading and no more."""
        return not self.signature and all(part.label == HEADING for part in self.parts)

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.signature, *(part.text for part in self.parts)]))
