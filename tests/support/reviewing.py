from pipeline.model.steps import step_of
from pipeline.review import history, steps, verify


def take_step(desk, action, findings, *more):
    """`action` is a function of `steps`."""
    done = action(desk, step_of(*findings), *more)
    history.save([desk], done.said)
    return done


def accept_all(space, sheet="kiln"):
    with space.desk(sheet) as desk:
        take_step(desk, steps.accept, [each for each in desk.report.to_review if each.kind.can_be_accepted], "fine")


def sign_off(space, **options):
    """What stood in the way, if anything did."""
    with space.desk() as desk:
        obstacles = verify.obstacles(desk, **options)
        if not obstacles:
            history.save([desk], steps.sign_off(desk, **options).said)
    return [[finding.kind for finding in obstacle.findings] for obstacle in obstacles]
