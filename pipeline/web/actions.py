"""A request of the page to a saved step."""

from pipeline.errors import DocfreshError
from pipeline.model.new_row import require_no_twin
from pipeline.model.report import SheetReport
from pipeline.model.steps import Step, step_of, steps_of
from pipeline.report.phrases import count
from pipeline.review import history, steps, verify
from pipeline.review.desk import Desk
from pipeline.web.messages import Reply, Request

OUTDATED = "The sheet or its evidence has changed since this page was loaded, so nothing was done. Here it is afresh."
NAMED = 8  # rows or findings in one message; it counts any more


def act(desk: Desk, request: Request) -> Reply:
    """Take the step and save it. The caller holds the lock."""
    if request.action != "verify":
        done = _take_step(desk, _step(desk.report, request.step), request)
    elif obstacles := verify.obstacles(desk, request.allow_unreadable):
        said = " ".join([f"Not verified: {desk.file.sheet.id}.", *map(_in_words, obstacles)])
        return Reply(done=False, said=said, can_insist=all(obstacle.can_be_passed for obstacle in obstacles))
    else:
        done = steps.sign_off(desk, request.allow_unreadable)
    history.save([desk], done.said, done.rows)
    return Reply(said=" ".join([done.said, *_afterwards(done)]), step=done.said, rows=done.rows)


def _step(report: SheetReport, wanted: str) -> Step:
    whole = steps_of(report)
    parts = (part for step in whole if step.is_a_list for part in step.parted())
    others = map(step_of, (*report.notices, *report.accepted))
    if found := next((step for group in (whole, parts, others) for step in group if step.id == wanted), None):
        return found
    raise DocfreshError(OUTDATED)


def _take_step(desk: Desk, step: Step, request: Request) -> steps.Done:
    match request.action:
        case "edit":
            new = {row: (request.cmd, request.desc) for row in step.rows if row.id == request.row}
            return steps.edit(desk, step, new, request.note)
        case "add":
            require_no_twin(desk.report, request.cmd)
            return steps.add_row(desk, request.section, request.cmd, request.desc, request.group, request.note)
        case "take":
            return steps.take(desk, step, request.value, request.note)
        case "reopen":
            return steps.reopen(desk, step)
        case "fix":
            return steps.mend(desk, step, request.note)
    return steps.accept(desk, step, request.note)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED} more" if names[NAMED:] else "")


def _in_words(obstacle: verify.Obstacle) -> str:
    if not obstacle.can_be_passed and obstacle.findings:
        return f"{count(len(obstacle.findings), 'finding')} still to review."
    rows = f" Not checked: {_listed([row.cmd for row in obstacle.rows])}." if obstacle.rows else ""
    return obstacle.why + rows


def _afterwards(done: steps.Done) -> list[str]:
    """What a step leaves for the reviewer."""
    said = [f"Now open: {_listed([f'{f.subject} ({f.kind})' for f in done.opened])}."] if done.opened else []
    if done.verified and done.verified.unchecked:
        said.append(f"Not checked, and so not confirmed: {_listed([row.cmd for row in done.verified.unchecked])}.")
    return said
