"""`verify`: sign off exactly what the last check judged."""

from dataclasses import dataclass, field, replace
from datetime import date

from pipeline.bind.case import Case
from pipeline.judge.sheet import judge
from pipeline.model.finding import Finding, Kind
from pipeline.model.review import Action, Review
from pipeline.model.source import Role, Status
from pipeline.model.versions import is_older
from pipeline.review.confirm import with_review, with_what_follows
from pipeline.review.desk import Desk
from pipeline.snapshots.remember import grouped, with_readings_of_now
from pipeline.snapshots.state import Kept, State


@dataclass
class Obstacle:
    why: str
    findings: list[Finding] = field(default_factory=list)


@dataclass
class Verified:
    day: date
    version: str | None
    retired: list[Finding]
    left_alone: list[str]


def obstacles(desk: Desk, allow_unreadable: bool = False) -> list[Obstacle]:
    run = desk.last_run
    if run is None:
        return [
            Obstacle("No online check of this sheet has been completed here, or recorded. Run `docfresh check` first.")
        ]
    if not set(desk.state.latest_digests) <= set(run.digests):
        return [Obstacle("The snapshots are not those that the last check here judged. Run `docfresh check` first.")]
    found = []
    if unreadable := [f for f in desk.report.to_review if f.kind is Kind.SOURCE_UNREADABLE and not allow_unreadable]:
        why = "A source was not read. Check again, or pass --allow-unreadable to leave its baseline as it is."
        found.append(Obstacle(why, unreadable))
    if still_open := [finding for finding in desk.report.findings if finding.blocks]:
        found.append(
            Obstacle("Findings are open. Mend the rows, or `docfresh fix` or `docfresh accept` each id.", still_open)
        )
    return found


def verify(desk: Desk) -> Verified:
    """Call it only when there are no obstacles."""
    run, report, file = desk.last_run, desk.report, desk.file
    assert run and desk.only is None
    installed, version = report.versions.installed, report.versions.sheet
    if installed and (version is None or is_older(version, installed)):
        version = installed
    text = file.form.as_verified(run.day, version)
    left_alone = [source.source for source in report.sources if source.outdated or source.status is Status.UNREADABLE]
    state = _reviewed(
        desk,
        Review(
            at=desk.state.moment(desk.now),
            date=run.day,
            action=Action.VERIFY,
            by=desk.by,
            version=version,
            not_read=left_alone,
        ),
    )

    # The baseline goes first. Stopped between the two, the sheet claims nothing yet, and a second run finishes.
    file.require_unchanged()
    desk.state = state
    desk.save()
    desk.file = file.save(text)
    desk.changed()
    remaining = {finding.id for finding in desk.report.findings}
    return Verified(run.day, version, [notice for notice in report.notices if notice.id not in remaining], left_alone)


def _reviewed(desk: Desk, review: Review) -> State:
    """The state in which every row is confirmed, and the latest snapshots are the baseline."""
    case, report = desk.case(), desk.report
    rows = (
        with_readings_of_now(case, section, row, case.then_of(row, section.id), review.date)
        for _, section, row in case.sheet.rows()
    )
    review = review.model_copy(update={"seen": grouped(rows)})
    moved = replace(desk.state, confirmed=desk.state.texts, sources=_baselines(desk.state, case))
    after = judge(desk.case(with_review(moved, review)))
    review = with_what_follows(review, after.findings, report.findings)
    lasting = {
        f.id for f in after.accepted if f.kind is Kind.CONFLICT or not (f.decision and f.decision.is_about_a_change)
    }
    retired = [
        key
        for key, each in case.memory.decisions.items()
        if key not in lasting and each.kind is not Kind.NEW and (each.is_about_a_change or not review.not_read)
    ]
    review = review.model_copy(update={"retired": retired})
    last = desk.state.reviews[-1] if desk.state.reviews else None
    state = (
        moved
        if last and last.model_copy(update={"at": review.at, "retired": retired, "accepted": review.accepted}) == review
        else with_review(moved, review)
    )
    needed = {digest for seen in review.seen for digest in seen.readings.values()}
    needed -= {kept.verified.digest for kept in state.sources.values() if kept.verified}
    state.confirmed = {digest: text for digest, text in state.confirmed.items() if digest in needed}
    state.first_seen = {
        key: day for key, day in state.first_seen.items() if key in {f.id for f in after.findings} - set(retired)
    }
    return state


def _baselines(state: State, case: Case) -> dict[str, Kept]:
    sources = {}
    for name, kept in state.sources.items():
        source = case.sources[name]
        if source.status is Status.GONE and source.listed and not source.role.is_aid:
            sources[name] = replace(kept, verified=None)
        elif (
            source.status is Status.UNREADABLE or case.is_outdated(source) or source.role in (Role.CHANGELOG, Role.LEAD)
        ):
            sources[name] = kept
        elif source.listed:
            sources[name] = replace(kept, verified=kept.latest)
    return sources
