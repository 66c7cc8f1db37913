"""A section as plain data: its rows, each with what its memory holds. This and the grounds decide them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.bind.case import Case
from pipeline.bind.grounds import Grounds, digest_of
from pipeline.bind.memory import Recalled
from pipeline.bind.sources import cited
from pipeline.model.review import row_digest
from pipeline.model.sheet import Group, Place, Row, Section, Sentence

PAGES_AT_ONCE = 20  # read and indexed, they take about 15 MB


class RowText(NamedTuple):
    cmd: str
    desc: str
    is_confirmed: bool
    accepted: Mapping[str, list[str]]  # by the id of each decision that covers it, the changes that were shown


class RowData(NamedTuple):
    place: Place
    titles: str  # of its section and group
    is_prose: bool
    wording: RowText
    former: RowText | None  # if it was edited by hand since
    past: int | None  # which of its section's pasts it is compared with; None for the baseline


class SectionData(NamedTuple):
    id: str
    pages: list[str]
    pasts: list[dict[str, str]]  # by source, the digest of its text
    rows: list[RowData]

    def baseline(self, grounds: Grounds) -> dict[str, str]:
        return {source.name: source.baseline for source in cited(grounds, self.pages) if source.then}

    def with_baseline(self, grounds: Grounds) -> "SectionData":
        """The same, with the baseline spelled out as the past of the rows that have no memory."""
        if all(row.past is not None for row in self.rows):
            return self
        rows = [row._replace(past=len(self.pasts)) if row.past is None else row for row in self.rows]
        return self._replace(pasts=[*self.pasts, self.baseline(grounds)], rows=rows)

    @property
    def sources(self) -> list[str]:
        """Those that its rows rest on, or did."""
        return list(dict.fromkeys([*self.pages, *(name for past in self.pasts for name in past)]))

    def fingerprint(self, grounds: Grounds) -> str:
        """Of all that its rows' judging can see."""
        whole = self.with_baseline(grounds)
        names = sorted(grounds.sources.keys() & {*grounds.shared, *whole.sources})
        recalled = (grounds.recall(*reading) for past in whole.pasts for reading in past.items())
        return digest_of(
            grounds.terms.fingerprint,
            whole,
            [grounds.sources[name].fingerprint for name in names],
            [document and document.origin for document in recalled],
        )


def sections_of(case: Case) -> list[SectionData]:
    return [_section(case, number, section) for number, section in enumerate(case.sheet.sections)]


def _section(case: Case, number: int, section: Section) -> SectionData:
    data = SectionData(section.id, section.source_names, [], [])
    for g, group in enumerate(section.groups):
        titles = _titles(section, group)
        for r, row in enumerate(group.rows):
            then = case.recalled[place := Place(number, g, r)]
            if then and then.readings not in data.pasts:
                data.pasts.append(then.readings)
            past = data.pasts.index(then.readings) if then else None
            data.rows.append(RowData(place, titles, isinstance(row, Sentence), *_wordings(case, row, then), past))
    return data


def _titles(section: Section, group: Group) -> str:
    return f" {section.title or ''} {group.title or ''} ".replace("`", "").lower()


def _wordings(case: Case, row: Row, then: Recalled | None) -> tuple[RowText, RowText | None]:
    def wording(cmd: str, desc: str, is_confirmed: object) -> RowText:
        return RowText(cmd, desc, bool(is_confirmed), case.memory.changes_accepted(cmd, then))

    if then is None:
        return wording(row.cmd, row.desc, case.memory.vouched_for(case.sheet, case.today)), None
    if then.row.digest == row_digest(row.cmd, row.desc):
        return wording(row.cmd, row.desc, then.row.confirmed), None
    return wording(row.cmd, row.desc, False), wording(then.row.cmd, then.row.desc, then.row.confirmed)


def batches(pages_of_each: Iterable[Sequence[str]]) -> Iterator[slice]:
    """Runs of sections whose pages are few enough to be read at one time."""
    start, end, pages = 0, 0, set[str]()
    for own in pages_of_each:
        if len(pages) >= PAGES_AT_ONCE and not pages.issuperset(own):
            yield slice(start, end)
            start, pages = end, set()
        pages.update(own)
        end += 1
    yield slice(start, end)
