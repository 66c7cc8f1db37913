"""Format 1 to today's, in memory. The next save writes it all in one transaction, so a kill loses nothing.

The result follows from the stored files and the sheet alone, so two clones that upgrade on their own still merge.
"""

import hashlib
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cache

from pydantic import BaseModel, Field

from pipeline.bind.binding import Binding, bindings_of
from pipeline.bind.case import Case
from pipeline.diff.changes import Change
from pipeline.errors import DocfreshError
from pipeline.judge.drafts import digest
from pipeline.judge.ledger import Tie, literals_gone, ties_of
from pipeline.judge.sheet import judge
from pipeline.model.config import Config
from pipeline.model.finding import Decision, Finding, Kind
from pipeline.model.review import Action, Review, RowRecord, Seen
from pipeline.model.sheet import Section, Sheet
from pipeline.model.source import Role, Side, Snapshot
from pipeline.read.page import read_page
from pipeline.snapshots.cases import Cases
from pipeline.snapshots.folder import Folder
from pipeline.snapshots.records import R, Record, SourceRecord, Stored, read_record
from pipeline.snapshots.renaming import rename_sources, with_changes
from pipeline.snapshots.state import Kept, State, file_of

FILES = ("decisions.json", "reviews.json", "findings.json")  # that only format 1 has


class _Source(SourceRecord):
    verified: Stored | None = None


class _Sources(Record):
    baseline: dict[str, list[str]]  # each section's sources at the last review
    sources: dict[str, _Source]


class _Review(BaseModel):
    date: date
    version: str | None = None
    accepted: dict[str, Decision]
    not_read: list[str]


class _History(Record):
    """Any of FILES."""

    decisions: dict[str, Decision] = Field(default={})
    reviews: list[_Review] = Field(default=[])
    first_seen: dict[str, date] = Field(default={})


def is_in(folder: Folder) -> bool:
    return '"baseline": {' in (folder.read("sources.json") or "")


def upgrade(folder: Folder, sheet: Sheet, config: Config, forgive: bool) -> State:
    def record(kind: type[R], name: str) -> R:
        # An `extended` notice is what is now `touched`.
        text = (folder.read(name) or "{}").replace('"kind": "extended"', '"kind": "touched"')
        return read_record(kind, text, f"snapshots/{sheet.id}/{name}")

    old = record(_Sources, "sources.json")
    decisions, reviews, findings = (record(_History, name) for name in FILES)
    state = State(sheet.id, first_seen=findings.first_seen)
    for name, source in old.sources.items():
        latest, verified = (_text(folder, name, side, getattr(source, side)) for side in Side)
        if source.verified and not verified and not forgive:
            raise DocfreshError(
                f"The baseline of {name} in snapshots/{sheet.id} is missing or has been changed. Bring it back with "
                f"`git checkout HEAD -- snapshots/{sheet.id}`, "
                f"or start it anew with `docfresh check {sheet.id} --new-baseline`."
            )
        state.sources[name] = Kept(**{**dict(source), "latest": latest, "verified": verified})
    began = min((source.since for source in old.sources.values()), default=date.min)
    vouched = sheet.last_verified if sheet.last_verified and sheet.last_verified >= began else None
    seen = list(_rows(sheet, old, state, reviews.reviews[-1].date if reviews.reviews else vouched))
    for review in reviews.reviews:
        rows = seen if review is reviews.reviews[-1] else []
        _add(
            state,
            review.date,
            Action.VERIFY,
            **review.model_dump(exclude={"date"}),
            retired=[*review.accepted],
            seen=rows,
        )
    if not reviews.reviews:
        _add(state, began, Action.CHECK, seen=seen)
    decisions = with_changes(decisions, rename_sources(state))
    if decisions.decisions:
        day = max(decision.date for decision in decisions.decisions.values())
        case = Cases(config, cache(read_page)).of(sheet, state, day)
        _add(state, day, Action.ACCEPT, accepted=_carried(decisions.decisions, case))
    return state


def _add(state: State, day: date, action: Action, **fields: object) -> None:
    at = state.moment(datetime.combine(max(day, date.min + timedelta(days=2)), time(), UTC))
    state.add(Review.model_validate({"at": at, "date": day, "action": action, **fields}))


def _text(folder: Folder, source: str, side: Side, stored: Stored | None) -> Snapshot | None:
    text = folder.read(file_of(source, side, stored.format)) if stored else None
    is_whole = stored and text is not None and hashlib.sha256(text.encode()).hexdigest().startswith(stored.digest)
    return Snapshot(stored.format, text) if stored and text is not None and is_whole else None


def _rows(sheet: Sheet, old: _Sources, state: State, confirmed: date | None) -> Iterator[Seen]:
    """Each row rests on the baseline of its section's sources at the last review."""
    helps = [name for name, kept in state.sources.items() if kept.role is Role.HELP]
    for section in sheet.sections:
        kept = {name: state.sources.get(name) for name in (*helps, *_cited_then(section, sheet, old.baseline))}
        rows = [row for group in section.groups for row in group.rows]
        yield Seen(
            readings={name: each.verified.digest for name, each in kept.items() if each and each.verified},
            rows=[RowRecord(section=section.id, cmd=row.cmd, desc=row.desc, confirmed=confirmed) for row in rows],
        )


def _cited_then(section: Section, sheet: Sheet, baseline: dict[str, list[str]]) -> list[str]:
    """A section with no past may be an old one renamed, so it inherits the sources that vanished with another."""
    current = {each.id for each in sheet.sections}
    vanished = [
        name for old, names in baseline.items() if old not in current for name in names if name not in sheet.urls
    ]
    return baseline.get(section.id, [*section.source_names, *vanished])


def _carried(decisions: dict[str, Decision], case: Case) -> dict[str, Decision]:
    """Each decision under the id that its finding has today. What format 1 could not show stays open."""
    report, rows = judge(case), bindings_of(case)
    findings = {finding.id: finding for finding in report.findings}
    unheard_of = [finding for finding in report.findings if finding.id not in case.first_seen and not finding.changes]
    carried = {}
    for old_id, decision in decisions.items():
        own = [row for row in rows if decision.subject in _names_of(row)]
        carried[old_id] = decision
        if old_id in findings:
            carried[old_id] = _on(decision, findings[old_id])
        elif old_id in case.first_seen or decision.departed_from:  # else its evidence had changed, and it had lapsed
            heirs = [
                finding for finding in unheard_of if finding.subject == decision.subject and _is_heir(finding, decision)
            ]
            carried |= {finding.id: _on(decision, finding) for finding in heirs}
            quotes = [q for row in own for lookup in row.lookups for q in lookup.now.cite(1) if decision.departed_from]
            shown = {"rows": [row.claim.cmd for row in own], "changes": _shown(decision, own), "evidence": quotes}
            carried[old_id] = decision.model_copy(update={} if heirs and not shown["changes"] else shown)
    return carried


def _names_of(row: Binding) -> set[str]:
    return {*row.claim.literals, *(name for lookup in row.lookups for name in (lookup.title, str(lookup.subject)))}


def _on(decision: Decision, finding: Finding) -> Decision:
    return decision.model_copy(
        update={"kind": finding.kind, "rows": [row.cmd for row in finding.rows], "evidence": finding.evidence}
    )


def _is_heir(finding: Finding, decision: Decision) -> bool:
    """It is the same finding, or today's name for the same change."""
    both_are_changes = finding.kind.is_a_change and decision.kind.is_a_change and decision.kind is not Kind.TOUCHED
    return finding.kind is decision.kind or both_are_changes


def _shown(decision: Decision, rows: list[Binding]) -> list[str]:
    """The changes that a `reworded` or an `extended` stood for: those to the subject's own text."""
    changes: list[Change] = []
    for row in rows if decision.kind.is_a_change else ():
        lookups = [lookup for lookup in row.lookups if decision.subject in (lookup.title, str(lookup.subject))]
        others = {
            s
            for other in row.lookups
            if other not in lookups
            for side in (other.then, other.now)
            for d in side.definitions
            for s in d.statements
        }
        own = [
            change for change, tie in ties_of(row).items() if tie is Tie.ENTRY and others.isdisjoint(change.statements)
        ]
        if not lookups:
            changes += literals_gone(row)
        elif decision.kind in (Kind.TOUCHED, Kind.REWORDED):
            changes += [change for change in own if decision.kind is Kind.REWORDED or not change.then]
    return sorted({digest(change.key) for change in changes})
