"""Taking a step. The commands, the terminal and the page all come to `take_step`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit, FindingReport, Kind, RowRef, Verdict
from pipeline.model.new_row import NewRow
from pipeline.model.report import RowReport
from pipeline.model.review import Action
from pipeline.model.splices import Splice, occurrences, spliced
from pipeline.model.steps import Step, step_of
from pipeline.model.urls import short_name
from pipeline.read.words import stems
from pipeline.report.marks import SIDES
from pipeline.report.phrases import cleared, count
from pipeline.review import decisions, history, sheet_edits, verify
from pipeline.review.open_sheet import OpenSheet, OpenSheets

NAMED_ROWS = 3  # a message counts any more
Verb = Literal["accept", "reopen", "fix", "take", "edit", "add", "draft", "verify"]


@dataclass(frozen=True)
class Request:
    verb: Verb
    step: Step = field(default_factory=step_of)
    note: str = ""
    value: str = ""  # take: that of the side
    texts: Mapping[RowRef, Mapping[str, str]] = field(default_factory=dict)  # edit: each row's new `fields`
    new_row: NewRow | None = None  # add
    edits: Sequence[Edit] = ()  # draft
    sheets: Sequence[str] = ()  # add, draft and verify, which need no step
    was_shown: bool = False  # fix: the step's rows were read, so those that it only touches can be accepted
    allow_unreadable: bool = False
    dry_run: bool = False


class Message(NamedTuple):
    text: str
    findings: Sequence[FindingReport] = ()  # that it leads up to


@dataclass
class Done:
    """What a step did, for any front end."""

    said: str = ""
    rows: list[str] = field(default_factory=list)  # the ids that its rows had
    diff: list[str] = field(default_factory=list)  # of the sheets
    closed: list[FindingReport] = field(default_factory=list)  # open before it, and no longer
    opened: list[FindingReport] = field(default_factory=list)  # the other way round
    messages: list[Message] = field(default_factory=list)
    obstacles: list[verify.Obstacle] = field(default_factory=list)  # to verifying a sheet
    verified: list[str] = field(default_factory=list)  # ids of sheets

    def compare(self, before: Mapping[str, FindingReport], after: Mapping[str, FindingReport]) -> None:
        self.closed += [finding for key, finding in before.items() if key not in after]
        self.opened += [finding for key, finding in after.items() if key not in before]


def take_step(opened: OpenSheets, request: Request) -> Done:
    """Take a step in each sheet that it lies in, and save all of it as one step for `undo`."""
    done, said = Done(rows=[row.id for row in request.step.rows]), {}
    sheets = [opened.by_id[name] for name in request.sheets or request.step.sheets]
    for sheet in sheets:
        before = _blocking(sheet)
        said[sheet.id] = ACTIONS[request.verb](sheet, request.step.within(sheet.id), request, done)
        done.compare(before, _blocking(sheet))
        done.diff += sheet_edits.diff(sheet.file.label, sheet.saved.text, sheet.file.text)
    named = (f"{name}: {words}" if sheets[1:] and not done.verified else words for name, words in said.items() if words)
    done.said = " ".join(named) if sheets else "There was nothing to do."
    if request.verb == "edit" and not done.said:
        raise DocfreshError("Nothing was changed. If the row is right as it is, accept it.")
    if not request.dry_run:
        history.save(sheets, done.said, done.rows)
    return done


def _blocking(sheet: OpenSheet) -> dict[str, FindingReport]:
    return {finding.id: finding for finding in sheet.report.to_settle}


def _named(step: Step) -> str:
    """What a message calls a step: "the row --soak", "12 rows", "3 notices"."""
    if step.findings and all(finding.kind.is_notice for finding in step.findings):
        first, *others = step.findings
        return (
            count(len(step.findings), "notice")
            if others
            else f"the {first.kind} notice for {short_name(first.subject)}"
        )
    if not step.rows:
        return f"the finding for {', '.join(finding.subject for finding in step.findings)}"
    cmds = list({(row.sheet, row.number): row.cmd for row in step.rows}.values())  # a row that was fixed twice is one
    return count(len(cmds), "row") if cmds[NAMED_ROWS:] else f"the row{'s' * bool(cmds[1:])} {', '.join(cmds)}"


def _accept(sheet: OpenSheet, step: Step, request: Request, _: Done) -> str:
    """Accept the step's findings or, if it has none, confirm its rows as read."""
    decisions.accept(sheet, step.findings, request.note, [] if step.findings else [row.number for row in step.rows])
    kinds = {finding.kind for finding in step.findings}
    if kinds == {Kind.OTHER_CHANGE}:
        return f"Read {count(sum(len(finding.reads) for finding in step.findings), 'change')}."
    if kinds == {Kind.NEW}:
        what = count(len(step.findings), "new subject") if step.findings[1:] else step.findings[0].subject
        return f"Declined a row for {what}."
    return f"{'Dismissed' if kinds and all(kind.is_notice for kind in kinds) else 'Accepted'} {_named(step)}."


def _reopen(sheet: OpenSheet, step: Step, request: Request, _: Done) -> str:
    decisions.reopen(sheet, step.findings)
    return f"Reopened {_named(step)}."


def _fix(sheet: OpenSheet, step: Step, request: Request, done: Done) -> str:
    ids = [row.id for row in sheet.report.rows]
    due = [each for each in step.findings if each.edits or not request.was_shown]  # one edit may make another possible
    fixed, refusals = sheet_edits.fix_all(sheet, due, request.note)
    if refusals and not fixed:
        raise DocfreshError("\n".join(map(str, refusals)))
    done.messages += [Message(f"Left out: {refusal.why}") for refusal in refusals]
    done.closed += [finding for finding in fixed if finding.kind.is_notice]
    accepted = _accept_touched(sheet, step, request, ids)
    wanted = {finding.id for finding in step.findings}
    left = (each for each in sheet.report.to_review if each.id in wanted)
    done.messages += [Message("Still open:" if each.edits else "No edit to suggest for", [each]) for each in left]
    edits = [edit for finding in fixed for edit in finding.edits]
    if {edit.action for edit in edits} == {"drop"}:
        return f"Dropped {_named(step_of(*fixed))}.{accepted}"
    if len(fixed) == 1:
        return f"Fixed {fixed[0].subject}: {' '.join(dict.fromkeys(edit.summary for edit in edits))}{accepted}"
    return f"Fixed {_named(step_of(*fixed))}.{accepted}" if fixed else accepted.strip() or "Fixed nothing."


def _accept_touched(sheet: OpenSheet, step: Step, request: Request, ids: list[str]) -> str:
    """After an edit, accept what only touches the step's rows, if it was shown or is the rename that was just made.

    `ids` are those that the sheet's rows had before. Returns a sentence on those that were not edited.
    """
    quotes = [each for finding in step.findings if request.was_shown or finding.edits for each in finding.evidence]
    old = set(ids)
    shown = {row.id for row in step.rows if request.was_shown} | {row.id for row in sheet.report.rows} - old

    def is_done_with(finding: FindingReport) -> bool:
        is_mild = finding.verdict is Verdict.TOUCHED or (
            finding.changes and old.isdisjoint(row.id for row in finding.rows)
        )
        was_shown = all(any(q.spot == own.spot and q.shows(own.quote) for q in quotes) for own in finding.evidence)
        is_clear = all(row.id in shown and not _repeats_what_went(row, finding) for row in finding.rows)
        return bool(is_mild and is_clear and not finding.edits) and (was_shown or _is_only_renamed(finding, step))

    left = [finding for finding in sheet.report.to_review if finding.rows and is_done_with(finding)]
    decisions.accept(sheet, left, request.note, confirms=False)
    others = [row for row in step_of(*left).rows if row.id in old]
    return f" Accepted {_named(Step([], others))}." if others else ""


def _is_only_renamed(finding: FindingReport, step: Step) -> bool:
    """Whether the finding's old text becomes its new one through the step's renames."""
    then, now = (" ".join(each.quote for each in finding.evidence if each.snapshot is side) for side in SIDES)
    for rename in (each for each in step.findings if each.renamed_to):
        old = " ".join(rename.subject.split()[-len(str(rename.renamed_to).split()) :])
        then = spliced(then, [Splice(*span, str(rename.renamed_to)) for span in occurrences(then, old)])
    return then == now and any(each.renamed_to for each in step.findings)


def _repeats_what_went(row: RowRef, finding: FindingReport) -> bool:
    """Whether the row has a word that only the finding's old text had, and so may state the old fact in other words."""
    then, now = (stems(" ".join(each.quote for each in finding.evidence if each.snapshot is side)) for side in SIDES)
    return not stems(f"{row.cmd} {row.desc}").isdisjoint(then - now - stems(finding.subject))


def _take(sheet: OpenSheet, step: Step, request: Request, _: Done) -> str:
    """Side with one source of a conflict: the rows state its value, and the findings on that fact are accepted."""
    value, sides = request.value, request.step.options
    key = next((finding.key for finding in request.step.findings if value in finding.options), None)
    if not sides:
        raise DocfreshError("The row states no value that a side could replace. Edit it, or accept the finding.")
    if not key:
        raise DocfreshError(f'"{value}" is the value of no side. Choose {" or ".join(sides)}.')
    conflicts, ids = [finding for finding in step.findings if finding.key == key], [row.id for row in sheet.report.rows]
    for conflict in conflicts:
        if edits := conflict.options.get(value):
            sheet_edits.fix(sheet, [conflict.model_copy(update={"edits": edits})])
        shown = [finding for finding in sheet.report.to_review if _is_part_of(finding, conflict, step)]
        decisions.accept(sheet, shown, f"The sheet gives {value}. {request.note}".strip(), confirms=False)
    if closed := [finding for finding in step.findings if finding.reads and finding.id not in _blocking(sheet)]:
        decisions.settle(sheet, decisions.new_review(sheet, Action.FIX, closed), {})  # their changes were read too
    accepted = _accept_touched(sheet, step, request, ids)
    return f"Took {value} for {conflicts[0].subject}.{accepted}" if conflicts else accepted.strip()


def _is_part_of(finding: FindingReport, conflict: FindingReport, step: Step) -> bool:
    """Whether the finding is the conflict itself, or the change by which one of the conflict's sides came about."""
    sides = {(quote.source, quote.quote) for quote in conflict.evidence}
    is_a_side = any((quote.source, quote.quote) in sides for quote in finding.evidence)
    is_the_fact = (finding.kind, finding.subject) == (conflict.fact, conflict.subject)
    is_theirs = {row.number for row in finding.rows} <= {row.number for row in conflict.rows}
    was_shown = (is_a_side and not finding.changes) or any(finding.id == shown.id for shown in step.findings)
    return finding.id == conflict.id or (is_the_fact and is_theirs and was_shown)


def _edit(sheet: OpenSheet, step: Step, request: Request, done: Done) -> str:
    changed = {row: new for row in step.rows if (new := sheet_edits.differences(row, request.texts.get(row, {})))}
    if not changed:
        return ""
    before = _blocking(sheet)
    numbers = sheet_edits.edit(sheet, step, changed, request.note)
    own = (each for each in sheet.report.to_review if any(row.number in numbers for row in each.rows))
    done.messages += [Message("Still open:", [each]) for each in own if each.id in before]
    return f"{'Saved' if numbers else 'Dropped'} {_named(Step([], list(changed)))}."


def _add(sheet: OpenSheet, step: Step, request: Request, _: Done) -> str:
    assert request.new_row
    sheet_edits.add_row(sheet, request.new_row, request.note)
    return f'Added the row {request.new_row.cmd} to "{request.new_row.group.section}".'


def _draft(sheet: OpenSheet, step: Step, request: Request, _: Done) -> str:
    """Add rows in the sources' own words. They stay unconfirmed until somebody reads them."""
    added = sheet_edits.rewrite(sheet, list(request.edits), decisions.new_review(sheet, Action.FIX), {})
    return f"Drafted {count(len(added), 'row')}."


def _verify(sheet: OpenSheet, step: Step, request: Request, done: Done) -> str:
    def places(rows: list[RowReport]) -> list[Message]:
        return [Message(f"{sheet.file.label}:{row.line}: {row.verdict}: {row.cmd}") for row in rows]

    if obstacles := verify.obstacles(sheet, request.allow_unreadable):
        done.obstacles += obstacles
        done.messages.append(Message(f"{sheet.id} was not verified."))
        for obstacle in obstacles:
            done.messages += [Message(obstacle.why, obstacle.findings), *places(obstacle.rows)]
        return ""
    verified = verify.verify(sheet)
    done.verified.append(sheet.id)
    if verified.retired:
        done.messages.append(Message(f"This closes {count(len(verified.retired), 'notice')}:", verified.retired))
    done.messages += [Message(f"The baseline of {source} stays as it was.") for source in verified.left_alone]
    if unchecked := verified.unchecked:
        share = f"{len(unchecked)} of {count(len(sheet.report.rows), 'row')}"
        done.messages += [Message(f"Not checked, and so not confirmed today: {share}."), *places(unchecked)]
    if not sheet.file.form.keeps_date:
        done.messages += [
            Message(f"The date was not written into {sheet.file.label}; it is kept in snapshots/{sheet.id}."),
            Message(
                'To show it to readers, give the file a line with only "Last verified: YYYY-MM-DD", and verify again.'
            ),
        ]
    version = f", version {verified.version}" if verified.version else ""
    return f"Verified {sheet.id}: lastVerified is {verified.day}{version}. {cleared(sheet.report)}".strip()


ACTIONS: dict[Verb, Callable[[OpenSheet, Step, Request, Done], str]] = {
    "accept": _accept,
    "reopen": _reopen,
    "fix": _fix,
    "take": _take,
    "edit": _edit,
    "add": _add,
    "draft": _draft,
    "verify": _verify,
}
