"""`verify`: sign off exactly what the last check judged."""

from dataclasses import dataclass, field
from datetime import date

from pipeline.model.finding import Finding, Kind
from pipeline.model.source import Status
from pipeline.model.versions import is_older
from pipeline.review.desk import Desk
from pipeline.snapshots.state import Review
from pipeline.workspace import jsontext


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
        return [Obstacle("No online check of this sheet has been completed here. Run `docfresh check` first.")]
    if not set(desk.state.latest_digests) <= set(run.digests):
        return [Obstacle("The snapshots are not those that the last check here judged. Run `docfresh check` first.")]
    found = []
    if unreadable := [f for f in desk.report.to_review if f.kind is Kind.SOURCE_UNREADABLE and not allow_unreadable]:
        found.append(
            Obstacle(
                "A source was not read. Check again, or pass --allow-unreadable to leave its baseline as it is.",
                unreadable,
            )
        )
    advice = "Mend the rows, or `docfresh fix` or `docfresh accept` each id."
    if still_open := [finding for finding in desk.report.findings if finding.blocks]:
        found.append(Obstacle(f"Findings are open. {advice}", still_open))
    elif following := [finding for finding in desk.move.brings_up if finding.blocks]:
        found.append(Obstacle(f"Moving the baseline would bring up findings. {advice}", following))
    return found


def verify(desk: Desk) -> Verified:
    """Call it only when there are no obstacles."""
    run, report, move, file = desk.last_run, desk.report, desk.move, desk.file
    assert run and desk.only is None
    installed, version = report.versions.installed, file.sheet.version
    if installed and (version is None or is_older(version, installed)):
        version = installed
    text = jsontext.set_value(file.text, ["lastVerified"], run.day.isoformat())
    if version != file.sheet.version:
        text = jsontext.set_value(text, ["version"], version)
    if file.sheet.stale is not None:
        text = jsontext.set_value(text, ["stale"], False)

    left_alone = [source.source for source in report.sources if source.outdated or source.status is Status.UNREADABLE]
    accepted = {finding.id: finding.decision for finding in report.accepted if finding.decision}
    state = move.state
    last = state.reviews[-1] if state.reviews else None
    if not last or (last.date, last.version) != (run.day, version) or state.sources != desk.state.sources:
        state.reviews = [
            *state.reviews,
            Review(date=run.day, version=version, accepted=accepted, not_read=left_alone),
        ]

    # The baseline goes first. Stopped between the two, the sheet claims nothing yet, and a second run finishes.
    file.require_unchanged()
    desk.store.save(state)
    desk.file, desk.state = file.save(text), state
    desk.changed()
    remaining = {finding.id for finding in desk.report.findings}
    desk.store.save_first_seen(file.sheet.id, {key: day for key, day in state.first_seen.items() if key in remaining})
    return Verified(run.day, version, [notice for notice in report.notices if notice.id not in remaining], left_alone)
