"""Binds every row, lede and note of a sheet to its evidence."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from pipeline.judge.evidence import Trace, trace
from pipeline.judge.rows import Claim, Subject, names_in_prose, subjects_of
from pipeline.judge.rules.presence import is_missing
from pipeline.judge.scopes import unclustered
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
    def judged(self) -> list[Trace]:
        """In `-o, --out`, what befalls -o is a change to the aliases of --out, not a finding of its own."""
        long = [e.passage for t in self.traces if t.subject.name.text.startswith("--") for e in t.then.live]
        return [
            trace
            for trace in self.traces
            if not trace.subject.name.is_short_flag or not any(e.passage is p for e in trace.then.live for p in long)
        ]

    def parents(self) -> Iterator[Trace]:
        """The commands that the row's subjects belong to: `tool mcp` for `tool mcp add` and its flags."""
        for own in self.traces:
            name = own.subject.name
            is_flag = name.type not in (Type.COMMAND, Type.SLASH)
            path = own.subject.scope.split() if is_flag else name.text.split()[:-1]
            kind = Type.COMMAND if is_flag else name.type
            for length in range(1 if kind is Type.SLASH else 2, len(path) + 1):
                yield trace(own.claim, Subject(Name(kind, " ".join(path[:length]))), self.shelf)

    @property
    def is_backed(self) -> bool:
        return bool(self.traces) and not any(map(is_missing, self.traces))


def bind_rows(library: Library, only: Collection[str] | None = None) -> list[Bound]:
    """With `only`, rows with any other cmd are left unbound."""
    sheet = library.case.sheet
    shelves = [library.shelf(section) for section in sheet.sections]
    pins = {(pin.section, pin.cmd): pin for pin in library.case.tool.pins}
    bound = []
    for place, section, row in sheet.rows():
        if only is not None and row.cmd not in only:
            bound.append(Bound(section, row, shelves[place.section], [], None))
            continue
        pin = pins.get((section.id, row.cmd)) or pins.get((None, row.cmd))
        subjects = [Subject(Name(Type.CONCEPT, row.cmd))] if pin else subjects_of(row.cmd, library.programs)
        subjects = [each for subject in subjects for each in unclustered(subject, shelves[place.section])]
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
