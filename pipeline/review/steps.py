"""What can be done with a step. The terminal, the browser and the commands all come here.

Each function works on the desk in memory, and says what it did. `history.save` then writes it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit, FindingReport, Kind, RowRef
from pipeline.model.review import Action
from pipeline.model.sheet import Place, SheetRow
from pipeline.model.steps import Step, step_of
from pipeline.model.urls import short_name
from pipeline.report.phrases import cleared, count
from pipeline.review import decide, fix, verify
from pipeline.review.confirm import Concerned, new_review
from pipeline.review.desk import Desk

NAMED_ROWS = 3  # a message counts any more
NewTexts = dict[RowRef, tuple[str, str]]  # a cmd and a desc for each row


@dataclass
class Done:
    said: str = ""  # what happened, in words for any front end
    rows: list[str] = field(default_factory=list)  # the ids that its rows had
    diff: list[str] = field(default_factory=list)  # of the sheet
    closed: list[FindingReport] = field(default_factory=list)  # open before it, and no longer
    opened: list[FindingReport] = field(default_factory=list)  # the other way round
    verified: verify.Verified | None = None


@contextmanager
def _doing(desk: Desk, rows: Sequence[RowRef] = ()) -> Iterator[Done]:
    """Fills in what the step does to the sheet and to its open findings."""

    def open_findings() -> dict[str, FindingReport]:
        return {f.id: f for f in desk.report.findings if f.blocks and f.kind is not Kind.UNCONFIRMED}

    done, text, before = Done(rows=[row.id for row in rows]), desk.file.text, open_findings()
    yield done
    after = open_findings()
    done.diff = fix.diff(desk.file.label, text, desk.file.text) if text != desk.file.text else []
    done.closed = [finding for key, finding in before.items() if key not in after]
    done.opened = [finding for key, finding in after.items() if key not in before]


def _named(step: Step) -> str:
    """What a message calls a step: "the row --soak", "12 rows", "3 notices"."""
    if step.findings and all(finding.kind.is_notice for finding in step.findings):
        first = step.findings[0]
        return (
            count(len(step.findings), "notice")
            if step.findings[1:]
            else f"the {first.kind} notice for {short_name(first.subject)}"
        )
    if not step.rows:
        return f"the finding for {', '.join(finding.subject for finding in step.findings)}"
    if len(step.rows) > NAMED_ROWS:
        return count(len(step.rows), "row")
    return f"the row{'s' * (len(step.rows) > 1)} {', '.join(row.cmd for row in step.rows)}"


def accept(desk: Desk, step: Step, note: str = "", confirms: bool = True) -> Done:
    """Accept the step's findings or, if it has none, confirm its rows as read.

    Without `confirms`, unconfirmed rows stay so.
    """
    with _doing(desk, step.rows) as done:
        decide.accept(desk, step.findings, note, [] if step.findings else [row.number for row in step.rows], confirms)
    kinds = {finding.kind for finding in step.findings}
    if kinds == {Kind.NEW}:
        what = count(len(step.findings), "new subject") if step.findings[1:] else step.findings[0].subject
        done.said = f"Declined a row for {what}."
    else:
        done.said = f"{'Dismissed' if kinds and all(kind.is_notice for kind in kinds) else 'Accepted'} {_named(step)}."
    return done


def reopen(desk: Desk, step: Step) -> Done:
    with _doing(desk, step.rows) as done:
        decide.reopen(desk, step.findings)
    done.said = f"Reopened {_named(step)}."
    return done


def mend(desk: Desk, step: Step, note: str = "") -> Done:
    """Make the edits that the step's findings suggest."""
    with _doing(desk, step.rows) as done:
        fixed, refusals = fix.fix_all(desk, step.findings, note)
    if refusals and not fixed:
        raise DocfreshError("\n".join(refusals))
    done.closed = list({finding.id: finding for finding in (*fixed, *done.closed)}.values())
    actions = {edit.action for finding in fixed for edit in finding.edits}
    if actions == {"drop"}:
        done.said = f"Dropped {_named(step_of(*fixed))}."
    elif len(fixed) == 1:
        done.said = f"Fixed {fixed[0].subject}: {' '.join(dict.fromkeys(edit.summary for edit in fixed[0].edits))}"
    else:
        done.said = f"Fixed {_named(step_of(*fixed)) if fixed else 'nothing'}."
    done.said += "".join(f" Left out: {refusal.partition(' was not changed: ')[2]}" for refusal in refusals)
    return done


def take(desk: Desk, step: Step, conflict: FindingReport, value: str, note: str = "") -> Done:
    """Side with one source of a conflict: the rows state its value, and the findings on that fact are accepted."""
    with _doing(desk, step.rows) as done:
        if edits := conflict.options.get(value):
            fix.fix(desk, [conflict.model_copy(update={"edits": edits})])
        shown = [finding for finding in desk.report.to_review if _is_part_of(finding, conflict, step)]
        decide.accept(desk, shown, f"The sheet gives {value}. {note}".strip(), confirms=False)
    done.said = f"Took {value} for {conflict.subject}."
    return done


def _is_part_of(finding: FindingReport, conflict: FindingReport, step: Step) -> bool:
    """Whether the finding is the conflict itself, or the change by which one of the conflict's sides came about."""
    sides = {(quote.source, quote.quote) for quote in conflict.evidence}
    is_a_side = any((quote.source, quote.quote) in sides for quote in finding.evidence)
    is_the_fact = (finding.kind, finding.subject) == (conflict.fact, conflict.subject)
    is_theirs = {row.number for row in finding.rows} <= {row.number for row in conflict.rows}
    was_shown = (is_a_side and not finding.changes) or any(finding.id == shown.id for shown in step.findings)
    return finding.id == conflict.id or (is_the_fact and is_theirs and was_shown)


def differences(row: RowRef, cmd: str, desc: str) -> dict[str, str]:
    """The new text of each field that would change by more than spaces."""
    return {key: text for key, text in (("cmd", cmd), ("desc", desc)) if text.split() != getattr(row, key).split()}


def edit(desk: Desk, step: Step, new: NewTexts, note: str = "") -> Done:
    """Give rows a new cmd and desc, and drop those whose cmd is empty.

    That settles the step's findings, which were shown, unless the sources refute the new text. It settles no other.
    """
    places, edits = [place for place, _, _ in desk.file.sheet.rows()], []
    for row, (cmd, desc) in new.items():
        place, changed = places[row.number], differences(row, cmd, desc).items()
        edits += [Edit.of_row(place, key, text) for key, text in changed] if cmd.strip() else [Edit.dropping(place)]
    if not edits:
        raise DocfreshError("Nothing was changed. If the row is right as it is, accept it.")
    kept = {row.number: _edited(desk, step, row, *text) for row, text in new.items() if text[0].strip()}
    with _doing(desk, list(new)) as done:
        numbers = set(fix.rewrite(desk, edits, new_review(desk, Action.EDIT, note=note), kept))
        read = {finding.id for finding in step.findings if finding.kind is Kind.CONFLICT or finding.changes}
        left = [f for f in desk.report.to_review if f.id in read and {row.number for row in f.rows} <= numbers]
        decide.accept(desk, left, note, confirms=False)
    done.said = f"{'Saved' if kept else 'Dropped'} {_named(Step([], list(new)))}."
    return done


def _edited(desk: Desk, step: Step, row: RowRef, cmd: str, desc: str) -> Concerned:
    own = {f.id for f in desk.report.to_review if f.verdict and row in f.rows}
    shown = {finding.id for finding in step.findings}
    day = desk.today if shown or desk.report.rows[row.number].confirmed else None
    # Words that the row has had before are compared with the text that they were read beside.
    earlier = None if shown else desk.archive.memory.of(SheetRow(cmd=cmd, desc=desc), row.section)
    then = earlier or desk.archive.recalled[row.number]
    return Concerned(then, day, day, is_seen_whole=bool(shown) and own <= shown)


def add_row(desk: Desk, section_id: str, cmd: str, desc: str, group: int | None = None, note: str = "") -> Done:
    """Add a row that a person has read, at the end of a group of that section: by default, its last."""
    sections = desk.file.sheet.sections
    number = next((n for n, section in enumerate(sections) if section.id == section_id and section.groups), None)
    if number is None or not cmd.strip():
        raise DocfreshError("A new row needs a cmd, and a section of the sheet that has rows.")
    if any(row.cmd == cmd for each in sections[number].groups for row in each.rows):
        raise DocfreshError(f'"{section_id}" has a row for {cmd} already.')
    last = len(sections[number].groups) - 1
    edits = [Edit.adding(Place(number, last if group is None else min(group, last), 0), cmd, desc, "")]
    with _doing(desk) as done:
        read = Concerned(None, desk.today, desk.today, is_seen_whole=True)
        fix.rewrite(desk, edits, new_review(desk, Action.EDIT, note=note), {}, added=read)
    done.said = f'Added the row {cmd} to "{section_id}".'
    return done


def draft_rows(desk: Desk, edits: list[Edit]) -> Done:
    """Add rows in the sources' own words. They stay unconfirmed until somebody reads them."""
    with _doing(desk) as done:
        added = fix.rewrite(desk, edits, new_review(desk, Action.FIX), {})
    done.said = f"Drafted {count(len(added), 'row')}."
    return done


def sign_off(desk: Desk, allow_unreadable: bool = False) -> Done:
    if obstacles := verify.obstacles(desk, allow_unreadable):
        raise DocfreshError(" ".join(["Not verified.", *(obstacle.why for obstacle in obstacles)]))
    with _doing(desk) as done:
        done.verified = verified = verify.verify(desk)
    version = f", version {verified.version}" if verified.version else ""
    done.said = (
        f"Verified {desk.file.sheet.id}: lastVerified is {verified.day}{version}. {cleared(desk.report)}".strip()
    )
    return done
