from pipeline.review import decide, verify


def accept_all(space, sheet="kiln"):
    with space.desk(sheet) as desk:
        decide.accept(desk, [finding for finding in desk.report.to_review if finding.kind.can_be_accepted], "fine")


def sign_off(space, **options):
    """What stood in the way, if anything did."""
    with space.desk() as desk:
        obstacles = verify.obstacles(desk, **options)
        if not obstacles:
            verify.verify(desk)
    return [[finding.kind for finding in obstacle.findings] for obstacle in obstacles]
