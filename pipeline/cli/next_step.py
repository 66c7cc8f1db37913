"""What to do next: the most urgent step of the review or, when none is left, what signs a sheet off.

After that comes the best new subject.
"""

import shlex
from collections.abc import Collection, Mapping
from typing import NamedTuple

from pipeline.model.finding import FindingReport, Kind
from pipeline.model.new_row import groups_of, new_row_for
from pipeline.model.report import SheetReport
from pipeline.model.steps import by_heading, step_of, steps_of
from pipeline.report import terminal
from pipeline.report.brief import edit_command, in_brief
from pipeline.report.phrases import count, one_line
from pipeline.review import verify
from pipeline.review.open_sheet import OpenSheet, OpenSheets

LONGEST_DRAFT = 1000  # characters of a description in a command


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
        commands += [f"{edit_command(row, part)} --desc=TEXT" for row in part.rows if not part.list_name]
        lines = [terminal.step_in_full(part, reports).rstrip(), "", *commands, f"{count(left, 'finding')} to review."]
        return Next({"do": "review", **counts, **data}, "\n".join(lines))
    endings = [ending for sheet in opened if not sheet.report.to_settle and (ending := _ending(sheet))]
    do, why, command = next((e for e in endings if e[0] == "verify"), next(iter(endings), ("nothing", "", "")))
    queues = ((sheet, _without(sheet.report, skipped).queue) for sheet in opened if groups_of(sheet.file.sheet))
    if not command and (offer := next((_offer(sheet, queue, counts) for sheet, queue in queues if queue), None)):
        return offer
    if not command:
        why = "Only what was skipped is left." if left else "Nothing is open, and every sheet is verified."
        why = "A sheet cannot be opened." if errors else why
    data = {"do": do, **counts, "why": why, "commands": {do: command} if command else {}}
    return Next(data, f"{one_line(why)}\n{command}".strip())


def _offer(sheet: OpenSheet, queue: list[FindingReport], counts: Mapping[str, int]) -> Next:
    """The first of a sheet's new subjects, with its draft."""
    step, data = in_brief(step_of(queue[0]), {sheet.id: sheet.report}, by_key=False)
    row, alike = new_row_for(queue[0], groups_of(sheet.file.sheet)), by_heading(queue)[0].findings
    add = ["add", sheet.id, f"--cmd={row.cmd}", f"--desc={row.desc[:LONGEST_DRAFT]}", f"--section={row.group.section}"]
    decline_all = shlex.join(["docfresh", "accept", "--kind=new", f"--under={queue[0].under}", f"--sheet={sheet.id}"])
    commands = {"add": shlex.join(["docfresh", *add]), "decline": f"docfresh accept {queue[0].id}"}
    heading = {"title": queue[0].under, "subjects": len(alike), "decline": decline_all}
    lines = [terminal.step_in_full(step, {sheet.id: sheet.report}).rstrip(), "", *_lines(commands)]
    lines += [f"To decline all {len(alike)} under its heading: {one_line(decline_all)}"] if alike[1:] else []
    data |= {"waiting": len(queue), "heading": heading, "commands": commands}
    return Next({"do": "add", **counts, **data}, "\n".join([*lines, f"{count(len(queue), 'new subject')} waiting."]))


def _without(sheet: SheetReport, skipped: Collection[str]) -> SheetReport:
    """The report less the findings with these ids or keys, and less the unconfirmed rows with these ids."""
    left = [each for each in sheet.findings if each.key not in skipped and not each.id.startswith(tuple(skipped))]
    left = [each.for_rows([row for row in each.rows if row.id not in skipped]) for each in left]
    left = [each for each in left if each.rows or each.kind is not Kind.UNCONFIRMED]
    return sheet.model_copy(update={"findings": left})


def _ending(sheet: OpenSheet) -> tuple[str, str, str] | None:
    """For a sheet with nothing to settle: what to do, why, and the command. None if it is signed off."""
    name = sheet.id
    if obstacles := verify.obstacles(sheet):
        return "check", f"{name}: {obstacles[0].why}", f"docfresh check {shlex.quote(name)}"
    if not verify.is_signed_off(sheet):
        return "verify", f"Nothing is open in {name}.", f"docfresh verify {shlex.quote(name)}"
    if sheet.report.to_review:
        return "check", f"{name} is overdue, and so is its last check.", f"docfresh check {shlex.quote(name)}"
    return None


def _lines(commands: object) -> list[str]:
    if isinstance(commands, dict):
        return [line for each in commands.values() for line in _lines(each)]
    return [one_line(str(commands))]
