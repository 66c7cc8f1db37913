"""A request of the page to a saved step."""

from pipeline.errors import DocfreshError
from pipeline.model.new_row import require_no_twin
from pipeline.model.steps import Step, step_of, steps_of
from pipeline.report.phrases import count, first_few
from pipeline.review import across, steps, verify
from pipeline.review.desk import Desk
from pipeline.web.messages import Reply, Request

OUTDATED = "The sheet or its evidence has changed since this page was loaded, so nothing was done. Read it again."
NAMED = 8  # rows or findings in one message; it counts any more


def act(desks: list[Desk], request: Request) -> Reply:
    """Take the step and save it. `desks` are those of the request's sheet and of the sheets linked to it."""
    desk = next((desk for desk in desks if desk.file.sheet.id == request.sheet), None)
    if not desk:
        raise DocfreshError(OUTDATED)
    if request.action != "verify":
        done = across.save(_take_step(desks, desk, _step(desks, desk, request.step), request))
    elif obstacles := verify.obstacles(desk, request.allow_unreadable):
        said = " ".join([f"Not verified: {desk.file.sheet.id}.", *map(_in_words, obstacles)])
        return Reply(done=False, said=said, can_insist=all(obstacle.can_be_passed for obstacle in obstacles))
    else:
        across.save([(desk, done := steps.sign_off(desk, request.allow_unreadable))])
    return Reply(said=" ".join([done.said, *_afterwards(done)]), step=done.said, rows=done.rows)


def _step(desks: list[Desk], desk: Desk, wanted: str) -> Step:
    whole = steps_of(*across.reports_of(desks, []).values())
    parts = (part for step in whole if step.list_name for part in step.parted())
    others = map(step_of, (*desk.report.notices, *desk.report.accepted))
    if found := next((step for group in (whole, parts, others) for step in group if step.id == wanted), None):
        return found
    raise DocfreshError(OUTDATED)


def _take_step(desks: list[Desk], desk: Desk, step: Step, request: Request) -> across.Taken:
    match request.action:
        case "edit":
            own = step.within(request.sheet)
            new = {row: (request.cmd, request.desc) for row in own.rows if row.id == request.row}
            return [(desk, steps.edit(desk, own, new, request.note))]
        case "add":
            require_no_twin(desk.report, request.cmd)
            return [
                (desk, steps.add_row(desk, request.section, request.cmd, request.desc, request.group, request.note))
            ]
        case "take":
            return across.take(desks, step, request.value, request.note)
        case "reopen":
            return across.reopen(desks, step)
        case "fix":
            return across.mend(desks, step, request.note)
    return across.accept(desks, step, request.note)


def _in_words(obstacle: verify.Obstacle) -> str:
    if not obstacle.can_be_passed and obstacle.findings:
        return f"{count(len(obstacle.findings), 'finding')} still to review."
    rows = f" Not checked: {first_few([row.cmd for row in obstacle.rows], NAMED)}." if obstacle.rows else ""
    return obstacle.why + rows


def _afterwards(done: steps.Done) -> list[str]:
    """What a step leaves for the reviewer."""
    said = [f"Now open: {first_few([f'{f.subject} ({f.kind})' for f in done.opened], NAMED)}."] if done.opened else []
    if done.verified and done.verified.unchecked:
        unchecked = first_few([row.cmd for row in done.verified.unchecked], NAMED)
        said.append(f"Not checked, and so not confirmed: {unchecked}.")
    return said
