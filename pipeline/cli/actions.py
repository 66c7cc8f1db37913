"""Fixing and verifying, with what they print. The commands, `review` and the demo share these."""

from pipeline.cli.console import present, say
from pipeline.model.finding import Finding, Kind
from pipeline.report import terminal
from pipeline.report.phrases import count, one_line
from pipeline.review import decide, fix, verify
from pipeline.review.desk import Desk


def accept_all(desk: Desk, findings: list[Finding], note: str = "") -> None:
    """A row that is accepted while it states what the sources no longer do is told so at once."""
    brought_up = decide.accept(desk, findings, note)
    say("\n".join(f"Accepted {terminal.finding_line(finding)}" for finding in findings))
    for finding in brought_up:
        present(f"That brings up {terminal.finding_line(finding)}")


def fix_all(desk: Desk, findings: list[Finding], dry_run: bool = False) -> None:
    before = desk.file.text
    fixed, left = fix.fix_all(desk, findings, dry_run)
    for finding in left:
        present(f"No edit to suggest for {terminal.finding_line(finding)}")
    if fixed:
        say(terminal.diff(fix.diff(desk.file.label, before, desk.file.text)))
    say(f"{'Would fix' if dry_run else 'Fixed'} {count(fixed, 'finding')} in {desk.file.label}.")


def sign_off(desk: Desk, allow_unreadable: bool = False) -> bool:
    sheet_id = desk.file.sheet.id
    if obstacles := verify.obstacles(desk, allow_unreadable):
        say(f"{sheet_id} was not verified.")
        for obstacle in obstacles:
            say("\n".join([obstacle.why, *(f"  {terminal.finding_line(finding)}" for finding in obstacle.findings)]))
        return False
    done = verify.verify(desk)
    if done.retired:
        others = [notice for notice in done.retired if notice.kind is Kind.OTHER_CHANGE]
        changes = sum(len({evidence.change for evidence in notice.evidence}) for notice in others)
        among = f", with {count(changes, 'change')} that no row rests on" if others else ""
        say(f"This retires {count(len(done.retired), 'notice')}{among}:")
        present("\n".join(f"  {terminal.finding_line(notice)}" for notice in done.retired))
    for source in done.left_alone:
        say(one_line(f"The baseline of {source} stays as it was."))
    if not desk.file.form.keeps_date:
        say(one_line(f"{desk.file.label} keeps no date, so the date is kept in snapshots/{sheet_id}."))
    say(
        one_line(
            f"Verified {sheet_id}: lastVerified is {done.day}" + (f", version {done.version}." if done.version else ".")
        )
    )
    return True
