"""What to do next: the most urgent step of the review or, when none is left, what signs a sheet off."""

import shlex
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from pipeline.model.finding import Kind
from pipeline.model.report import SheetReport
from pipeline.model.review import Action
from pipeline.model.steps import step_of, steps_of
from pipeline.report import terminal
from pipeline.report.brief import in_brief
from pipeline.report.phrases import count, one_line
from pipeline.review import verify
from pipeline.review.open_sheet import OpenSheet, OpenSheets


class Next(NamedTuple):
    data: dict[str, object]
    text: str  # the same, for a terminal


def next_step(opened: OpenSheets, is_everything: bool, skipped: Collection[str] = ()) -> Next:
    """What to do next in these sheets, as data and as text.

    `is_everything` says that no sheet of the workspace was left out.
    """
    reports, errors = opened.reports, opened.errors
    left = sum(len(report.to_settle) for report in reports.values())
    counts = {"left": left, "notices": sum(len(report.notices) for report in reports.values())}
    steps = (step for step in steps_of(*(_without(each, skipped) for each in reports.values())) if step.can_be_accepted)
    if step := next(steps, None):
        if (first := step.findings[0]).is_unread and not first.hunks:  # earlier pages were skipped
            step = step_of(*(each for each in opened.by_id[first.sheet].in_full().findings if each.id == first.id))
        part, data = in_brief(step, reports, by_key=is_everything and not errors)
        commands = _lines(data.get("after_show") or data["commands"])
        lines = [terminal.step_in_full(part, reports).rstrip(), "", *commands, f"{count(left, 'finding')} to review."]
        return Next({"do": "review", **counts, **data}, "\n".join(lines))
    endings = [ending for sheet in opened if not sheet.report.to_settle and (ending := _ending(sheet))]
    do, why, command = next((e for e in endings if e[0] == "verify"), next(iter(endings), ("nothing", "", "")))
    if not command:
        why = "Only what was skipped is left." if left else "Nothing is open, and every sheet is verified."
        why = "A sheet cannot be opened." if errors else why
    data = {"do": do, **counts, "why": why, "commands": {do: command} if command else {}}
    return Next(data, f"{one_line(why)}\n{command}".strip())


def _without(sheet: SheetReport, skipped: Collection[str]) -> SheetReport:
    """The report less the findings with these ids or keys, and less the unconfirmed rows with these ids."""
    left = [each for each in sheet.findings if each.key not in skipped and not each.id.startswith(tuple(skipped))]
    left = [each.for_rows([row for row in each.rows if row.id not in skipped]) for each in left]
    return sheet.model_copy(
        update={"findings": [each for each in left if each.rows or each.kind is not Kind.UNCONFIRMED]}
    )


def _ending(sheet: OpenSheet) -> tuple[str, str, str] | None:
    """For a sheet with nothing to settle: what to do, why, and the command. None if it is signed off."""
    name, run = sheet.id, sheet.last_run
    last = next(
        (review for review in reversed(sheet.state.reviews) if review.action not in (Action.CHECK, Action.PROOFREAD)),
        None,
    )
    if obstacles := verify.obstacles(sheet):
        return "check", f"{name}: {obstacles[0].why}", f"docfresh check {shlex.quote(name)}"
    if (run and (sheet.report.last_verified or date.min) < run.day) or (last and last.action is not Action.VERIFY):
        return "verify", f"Nothing is open in {name}.", f"docfresh verify {shlex.quote(name)}"
    if sheet.report.to_review:
        return "check", f"{name} is overdue, and so is its last check.", f"docfresh check {shlex.quote(name)}"
    return None


def _lines(commands: object) -> list[str]:
    if isinstance(commands, dict):
        return [line for each in commands.values() for line in _lines(each)]
    return [one_line(str(commands))]
