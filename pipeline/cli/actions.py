"""Fixing and verifying, with what they print. The commands, `review` and the demo share these."""

from pipeline.cli.console import present, say
from pipeline.model.finding import Finding
from pipeline.report import terminal
from pipeline.report.phrases import count, one_line
from pipeline.review import fix, verify
from pipeline.review.desk import Desk


def fix_all(desk: Desk, findings: list[Finding], dry_run: bool = False) -> None:
    before, fixed = desk.file.text, 0
    waiting = [finding.id for finding in findings]
    # Each is looked up afresh: an earlier edit may have moved its row, closed it, or made its own edit possible.
    while finding := next((f for f in map(desk.finding, waiting) if f and f.edits), None):
        waiting.remove(finding.id)
        fix.fix(desk, finding, dry_run)
        fixed += 1
    for finding in filter(None, map(desk.finding, waiting)):
        say(f"No edit to suggest for {terminal.finding_line(finding)}")
    if fixed:
        say(terminal.diff(fix.diff(desk.file.label, before, desk.file.text)))
    say(f"{'Would fix' if dry_run else 'Fixed'} {count(fixed, 'finding')} in {desk.file.label}.")


def sign_off(desk: Desk, allow_unreadable: bool = False) -> bool:
    sheet_id = desk.file.sheet.id
    if obstacles := verify.obstacles(desk, allow_unreadable):
        say(f"{sheet_id} was not verified.")
        for obstacle in obstacles:
            say(
                "\n".join(
                    [obstacle.why, *(f"  {terminal.finding_line(finding)}" for finding in obstacle.findings)]
                )
            )
        return False
    done = verify.verify(desk)
    if done.retired:
        say(f"This retires {count(len(done.retired), 'notice')}:")
        present("\n".join(f"  {terminal.finding_line(notice)}" for notice in done.retired))
    for source in done.left_alone:
        say(one_line(f"The baseline of {source} stays as it was."))
    say(
        one_line(
            f"Verified {sheet_id}: lastVerified is {done.day}"
            + (f", version {done.version}." if done.version else ".")
        )
    )
    return True
