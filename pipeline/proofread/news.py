"""What has changed for one row, as a proofreader is shown it."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from pydantic import BaseModel, Field

from pipeline.bind.binding import Binding, bind_both, main_subjects
from pipeline.bind.row import Row
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import diff_of
from pipeline.judge.rule_findings import digest, listed
from pipeline.judge.verdict import judge
from pipeline.proofread.quotes import place_of, written
from pipeline.read.names import Name
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement
from pipeline.read.words import squash
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.results import for_each

MOST_CHANGED = 5000  # characters of change in one question; a row with more is for a person to read


class Changed(BaseModel, frozen=True):
    """One change. Text that was added has no `then`, and text that was removed no `now`."""

    source: str
    under: str = ""
    was_under: str = ""
    then: str = ""
    now: str = ""


class RowNews(BaseModel, frozen=True):
    title: str = Field(description="The row's subjects, as a message names them.")
    names: list[Name]
    shown: list[str] = Field(default=[], description="The digests of the changes that its question shows.")
    state: str = Field(default="", description="A digest of where the changes have led; empty if there are none.")


def news_for(archive: Archive, withheld: Sequence[str]) -> list[RowNews]:
    return for_each(archive, archive.rows, RowNews, partial(_news, withheld), " ".join(withheld))


def _news(withheld: Sequence[str], row: Row, then: Sources, now: Sources) -> RowNews:
    """What has changed for one row.

    Entries go into `state` as they read today, so it is the same whether they changed in one night or in three.
    """
    before, after = bind_both(row, then, now)
    changes = changes_for(before, after, then, now, withheld)
    in_entries = set(diff_of(then, now).changes_in([*_entries(before), *_entries(after)])) if changes else set()
    state = [squash(f"{_under(statement)} {statement.text}") for statement in _entries(after)] if changes else []
    state += sorted(change.key for change in changes if change not in in_entries or change.event is Event.MOVED)
    return RowNews(
        title=listed(subject.title for _, subject in main_subjects(before, after)),
        names=[each.subject.name for each in after.subjects],
        shown=[digest(change.key) for change in changes],
        state=digest(*state) if changes else "",
    )


def changes_for(
    before: Binding, after: Binding, then: Sources, now: Sources, withheld: Collection[str]
) -> list[Change]:
    """The changes to show for a row, as many as fit: those in its findings, then the others in its entries."""
    if then is now or not after.subjects:
        return []
    diff, room = diff_of(then, now), MOST_CHANGED
    flagged = {each for finding in judge(after.row, then, now).findings for each in finding.changes}
    found = [change for change in diff.changes if digest(change.key) in flagged] if flagged else []
    distinct: dict[str, Change] = {}
    for change in (*found, *diff.changes_in([*_entries(before), *_entries(after)])):
        size = len(change.old_text) + len(change.new_text)
        is_open = all(statement.source not in withheld for statement in change.statements)
        if is_open and size <= room and distinct.setdefault(change.key, change) is change:
            room -= size
    return list(distinct.values())


def _entries(binding: Binding) -> list[Statement]:
    return [statement for each in binding.subjects for found in each.definitions for statement in found.statements]


def as_changed(changes: Iterable[Change]) -> list[Changed]:
    """The changes as a proofreader sees them. Sentences added to one passage, or removed from it, are joined."""
    groups: dict[object, list[Change]] = {}
    for change in changes:
        key = change if change.then and change.now else (change.event, change.statements[0].passage)
        groups.setdefault(key, []).append(change)
    found = []
    for group in groups.values():
        then, now = [s for each in group for s in each.then], [s for each in group for s in each.now]
        under, was_under = _under((now or then)[0]), _under((then or now)[0])
        if group[0].event is not Event.MOVED and under.split(" › ")[-1] == was_under.split(" › ")[-1]:
            was_under = ""
        found.append(
            Changed(source=group[0].source, under=under, was_under=was_under, then=written(then), now=written(now))
        )
    return found


def _under(statement: Statement) -> str:
    return " › ".join(filter(None, [place_of(statement), statement.lead.text if statement.lead else None]))
