"""Binds every row, lede and note of a sheet to its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

from pipeline.judge.evidence import Trace, trace
from pipeline.judge.rows import Claim, Subject, names_in_prose, subjects_of
from pipeline.judge.rules.presence import is_missing
from pipeline.judge.shelf import Library, Shelf
from pipeline.model.config import Pin
from pipeline.model.sheet import Row, Section
from pipeline.read.names import Name, Type


@dataclass
class Bound:
    section: Section
    row: Row
    shelf: Shelf
    traces: list[Trace]
    pin: Pin | None

    @property
    def is_backed(self) -> bool:
        return bool(self.traces) and not any(map(is_missing, self.traces))


def bind_rows(library: Library) -> list[Bound]:
    sheet = library.case.sheet
    shelves = [library.shelf(section) for section in sheet.sections]
    pins = {(pin.section, pin.cmd): pin for pin in library.case.tool.pins}
    bound = []
    for place, section, row in sheet.rows():
        pin = pins.get((section.id, row.cmd)) or pins.get((None, row.cmd))
        subjects = [Subject(Name(Type.CONCEPT, row.cmd))] if pin else subjects_of(row.cmd, library.programs)
        titles = f" {section.title or ''} {section.groups[place.group].title or ''} ".replace("`", "").lower()
        claim = Claim(row.cmd, row.desc, subjects, place, titles)
        shelf = shelves[place.section]
        traces = [] if pin and pin.exempt else [trace(claim, subject, shelf, pin) for subject in subjects]
        bound.append(Bound(section, row, shelf, traces, pin))
    return bound


def bind_notes(library: Library) -> Iterator[tuple[str, str | None, Trace]]:
    """For each name in a lede or a note: what to call that text, its section, and the name's evidence."""
    sheet = library.case.sheet
    ledes = [(f'the lede of "{section.id}"', section.id, section.lede or "") for section in sheet.sections]
    for label, section, text in (*ledes, *((key, None, note) for key, note in sheet.notes.items())):
        for subject in names_in_prose(text, library.programs):
            yield label, section, trace(Claim(str(subject), text, [subject]), subject, library.whole)
