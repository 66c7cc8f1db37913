from pipeline.model.steps import step_of
from pipeline.review.actions import Request, take_step
from pipeline.review.open_sheet import OpenSheets


def take(sheet, verb, findings=(), **more):
    """Take a step in one open sheet."""
    return take_step(OpenSheets({sheet.id: sheet}, []), Request(verb, step_of(*findings), sheets=[sheet.id], **more))


def accept_all(space, name="kiln"):
    with space.opened(name) as sheet:
        take(sheet, "accept", sheet.report.to_settle, note="fine")


def sign_off(space, **options):
    """What stood in the way, if anything did."""
    with space.opened() as sheet:
        return [[each.kind for each in obstacle.findings] for obstacle in take(sheet, "verify", **options).obstacles]
