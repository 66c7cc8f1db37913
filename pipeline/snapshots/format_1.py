"""Format 1 to today's, in memory. The next save writes it all in one transaction, so a kill loses nothing.

The result follows from the stored files and the sheet alone, so two clones that upgrade on their own still merge.
Of today's judging, this module sees only the report.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator
from datetime import UTC, date, datetime, time, timedelta

from pydantic import BaseModel, Field

from pipeline.errors import DocfreshError
from pipeline.model.finding import Decision, FindingReport, Kind
from pipeline.model.report import SheetReport
from pipeline.model.review import Action, Review, RowRecord, Seen
from pipeline.model.sheet import Section, Sheet
from pipeline.model.source import Role, Side, Snapshot
from pipeline.snapshots.folder import Folder
from pipeline.snapshots.records import R, Record, SourceRecord, Stored, read_record
from pipeline.snapshots.renaming import rename_sources, with_changes
from pipeline.snapshots.state import Kept, State, file_of

FILES = ("decisions.json", "reviews.json", "findings.json")  # that only format 1 has


class _Source(SourceRecord, defer_build=True):
    verified: Stored | None = None


class _Sources(Record, defer_build=True):
    baseline: dict[str, list[str]]  # each section's sources at the last review
    sources: dict[str, _Source]


class _Review(BaseModel, defer_build=True):
    date: date
    version: str | None = None
    accepted: dict[str, Decision]
    not_read: list[str]


class _History(Record, defer_build=True):
    """Any of FILES."""

    decisions: dict[str, Decision] = Field(default={})
    reviews: list[_Review] = Field(default=[])
    first_seen: dict[str, date] = Field(default={})


def is_in(folder: Folder) -> bool:
    return '"baseline": {' in (folder.read("sources.json") or "")


def upgrade(folder: Folder, sheet: Sheet, report_with: Callable[[State], SheetReport], forgive: bool) -> State:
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
                f"or start a new one with `docfresh check {sheet.id} --new-baseline`."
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
        _add(state, day, Action.ACCEPT, accepted=_carried(decisions.decisions, report_with(state), state.first_seen))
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
    """The sources that a section cited at the last review.

    A section with no past may be an old one renamed, so it inherits the sources that vanished with another.
    """
    current = {each.id for each in sheet.sections}
    vanished = [
        name for old, names in baseline.items() if old not in current for name in names if name not in sheet.urls
    ]
    return baseline.get(section.id, [*section.source_names, *vanished])


def _carried(decisions: dict[str, Decision], report: SheetReport, known: Collection[str]) -> dict[str, Decision]:
    """Each decision under the id that its finding has today. `known` are the ids of format 1's last report.

    What format 1 could not show stays open.
    """
    findings = {finding.id: finding for finding in report.findings}
    unheard_of = [finding for finding in report.findings if finding.id not in known and not finding.changes]
    carried = {}
    for old_id, decision in decisions.items():
        carried[old_id] = decision
        if old_id in findings:
            carried[old_id] = _on(decision, findings[old_id])
        elif old_id in known or decision.departed_from:  # else its evidence had changed, and it had lapsed
            heirs = [each for each in unheard_of if each.subject == decision.subject and _is_heir(each, decision)]
            carried |= {finding.id: _on(decision, finding) for finding in heirs}
            name = decision.subject.rpartition(" ")[2]
            own = [row for row in report.rows if _names(row.cmd, name) or f"`{decision.subject}`" in row.desc]
            theirs = (findings[key] for row in own for key in row.findings)
            changes = sorted({change for finding in theirs for change in _shown(decision, finding, name)})
            quotes = [row.evidence[0] for row in own if row.evidence and decision.departed_from]
            shown = {"rows": [row.cmd for row in own], "changes": changes, "evidence": quotes}
            carried[old_id] = decision.model_copy(update={} if heirs and not changes else shown)
    return carried


def _names(text: str, name: str) -> bool:
    spellings = "(?i:" + "[+-]".join(map(re.escape, name.split("+"))) + ")" if "+" in name else re.escape(name)  # ALT-C
    return bool(re.search(rf"(?<![\w-]){spellings}(?![\w-])", text))


def _on(decision: Decision, finding: FindingReport) -> Decision:
    return decision.model_copy(
        update={"kind": finding.kind, "rows": [row.cmd for row in finding.rows], "evidence": finding.evidence}
    )


def _is_heir(finding: FindingReport, decision: Decision) -> bool:
    """Whether the finding is of the decision's kind, or may be today's name for the same change."""
    both_are_changes = finding.kind.is_a_change and decision.kind.is_a_change and decision.kind is not Kind.TOUCHED
    return finding.kind is decision.kind or both_are_changes


def _shown(decision: Decision, finding: FindingReport, name: str) -> Iterator[str]:
    """Those of a finding's changes that format 1 showed with the decision.

    `extended` stood for what the subject's own text gained, and `reworded` for any change to that text. A decision on
    a name that the row only quotes stood for the loss of that name.
    """
    for number, change in enumerate(finding.changes if decision.kind.is_a_change else ()):
        quotes = [quote for quote in finding.evidence if quote.change == number]
        lost = [quote for quote in quotes if quote.snapshot is Side.VERIFIED]
        if not _names(finding.subject, name):
            was_shown = any(_names(quote.quote, name) for quote in lost)
        else:
            is_own = any(_names(f"{quote.under} {quote.quote}", name) for quote in quotes)
            was_shown = is_own and (decision.kind is Kind.REWORDED or (decision.kind is Kind.TOUCHED and not lost))
        if was_shown:
            yield change
