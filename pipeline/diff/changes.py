"""A change is what became of one statement, or of the order of several."""

from dataclasses import dataclass
from enum import StrEnum

from pipeline.read.facts.deprecation import RESTRICTS, withdraws_all
from pipeline.read.lazy import lazy
from pipeline.read.statements import Statement, stems_of
from pipeline.read.words import words


class Event(StrEnum):
    LOST = "lost"
    GAINED = "gained"
    EDITED = "edited"
    MOVED = "moved"  # to another entry or source, or under another heading or lead-in
    REORDERED = "reordered"


class Cosmetic(StrEnum):
    """The proof that a change is only a matter of looks. Only these may hide one."""

    SPELLING = "markup, capitals, punctuation, or another spelling of a quantity"
    LAYOUT = "the same words in the same order, parted into other sentences or cells"
    PLACE = "the same words under a heading that is a change of its own, or on a page that has a new address"
    STAMP = "a build date, or a token in a URL"


@dataclass(eq=False)
class Change:
    event: Event
    then: tuple[Statement, ...] = ()
    now: tuple[Statement, ...] = ()
    cosmetic: Cosmetic | None = None
    is_minor: bool = False  # it seems to say nothing new, but there is no proof: it is listed, and tied to no row
    is_whole_entry: bool = False  # it is part of an entry that came or went as a whole

    def __post_init__(self) -> None:
        self.statements = self.then + self.now
        self.source = self.statements[-1].source

    @property
    def is_major(self) -> bool:
        """Whether it can be tied to a row."""
        return not (self.cosmetic or self.is_minor)

    @lazy
    def old_text(self) -> str:
        return " ".join(statement.text for statement in self.then)

    @lazy
    def new_text(self) -> str:
        return " ".join(statement.text for statement in self.now)

    @lazy
    def old_stems(self) -> frozenset[str]:
        return stems_of(self.then)

    @lazy
    def new_stems(self) -> frozenset[str]:
        return stems_of(self.now)

    @lazy
    def limits(self) -> bool:
        """Whether the change adds or removes a limit or a condition."""
        return RESTRICTS.findall(self.old_text.lower()) != RESTRICTS.findall(self.new_text.lower())

    @lazy
    def withdraws(self) -> bool:
        """Whether the change withdraws all the text around it ("This page is archived"), or takes that back."""
        return withdraws_all(self.old_text) != withdraws_all(self.new_text)

    @property
    def new_place(self) -> str:
        """For a move: the lead-in, the entry or the heading that it is under now."""
        old, new = self.then[0], self.now[0]
        if new.lead and (not old.lead or old.lead.text != new.lead.text):
            return new.lead.text
        return new.passage.signature if new.passage.signature and not new.is_head else "".join(new.passage.trail[-1:])

    @lazy
    def key(self) -> str:
        """A key that is the same for the same change in any source, layout or spelling."""
        place = [self.new_place] if self.event is Event.MOVED else ()
        sides = (" ".join(words(text)) or text for text in (self.old_text, self.new_text))
        return "\0".join((self.event, *sides, *place))


def titles_changed(then: Statement, now: Statement) -> list[str]:
    """The headings that only one of the two lies under."""
    old, new = (statement.passage.trail for statement in (then, now))
    if old == new:
        return []
    old_titles, new_titles = ({words(title): title for title in trail} for trail in (old, new))
    return [title for key, title in (old_titles | new_titles).items() if (key in old_titles) != (key in new_titles)]
