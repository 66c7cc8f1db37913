"""`docfresh demo`: two nights and a morning, through the real pipeline."""

import tempfile
from datetime import timedelta
from pathlib import Path

from pipeline.cli import console
from pipeline.cli.console import present, say
from pipeline.cli.next_step import next_step
from pipeline.cli.stepping import tell
from pipeline.demo.stage import staged
from pipeline.errors import DocfreshError
from pipeline.model.steps import step_of
from pipeline.nightly.check import Options, check
from pipeline.report import terminal
from pipeline.report.public import as_markdown
from pipeline.review.actions import Request, take_step
from pipeline.review.editions import editions_in
from pipeline.review.open_sheet import OpenSheets, open_sheets
from pipeline.review.selection import placed, select
from pipeline.workspace.workspace import Workspace


def tour(folder: Path | None) -> None:
    if folder and folder.exists() and any(folder.iterdir()):
        raise DocfreshError(f"{folder} is not empty. Name a new folder for the demo.")
    root = (folder or Path(tempfile.mkdtemp(prefix="docfresh-demo-"))).absolute()
    now = console.now()
    with staged(root, (now - timedelta(days=30)).date()) as release:
        workspace = Workspace.open(root / "config.yaml")
        _step("Night one: the first snapshots of an invented program, kiln 2.3.0, become the baseline.")
        release("before")
        present(terminal.summary(check(workspace, Options(), now - timedelta(days=1))))

        _step("Night two: kiln 2.4.0 is out, and its docs have a new look.")
        release("after")
        report = check(workspace, Options(), now)
    present(terminal.summary(report) + "\n")
    say("\n".join(f"  {row.verdict:<13} {row.cmd}" for row in report.sheets[0].rows))
    say("\nThe table of keys became a list, with the keys spelled another way. Its rows stay fresh.")
    with open_sheets(workspace, now, writer="demo") as opened:
        _morning(opened)
    _step("The morning's report is in:")
    say("\n".join(f"  {root}/reports/latest.{ending}" for ending in ("html", "md", "json")))


def _morning(opened: OpenSheets) -> None:
    [sheet] = opened
    first = sheet.report.findings[0]
    _step(f"$ docfresh show {first.id}")
    present(terminal.finding_in_full(first, sheet.report, sheet.today))

    _step("$ docfresh fix --kind renamed --kind removed")
    tell(take_step(opened, Request("fix", select(opened, (), ["renamed", "removed"], (), "open"))))

    rows = [finding for finding in sheet.report.to_settle if not finding.is_unread]
    _step(f'$ docfresh accept {" ".join(finding.id for finding in rows)} --note "the rows stand"')
    tell(take_step(opened, Request("accept", step_of(*rows), "the rows stand")))

    _step("$ docfresh next  # the changes that no finding has shown; verify waits for them")
    present(next_step(opened, is_everything=True).text)
    _step("$ docfresh accept --kind other-change")
    tell(take_step(opened, Request("accept", step_of(*sheet.report.to_settle))))
    _verify(opened)

    _step("$ docfresh next  # a new subject has waited in the queue")
    present(next_step(opened, is_everything=True).text)
    cmd, desc = "--cool-rate <n>", "How fast to cool, in degrees an hour."
    _step(f'$ docfresh add kiln --cmd "{cmd}" --desc "{desc}"')
    tell(take_step(opened, Request("add", sheets=[sheet.id], new_row=placed(sheet, cmd, desc, None))))
    _verify(opened)

    _step("$ docfresh changes kiln")
    say(as_markdown(sheet.id, editions_in(sheet.archive)))


def _verify(opened: OpenSheets) -> None:
    _step("$ docfresh verify kiln")
    tell(done := take_step(opened, Request("verify", sheets=["kiln"])))
    if not done.verified:
        raise DocfreshError("The demo could not verify its sheet.")


def _step(title: str) -> None:
    say(f"\n{terminal.paint(title, terminal.BOLD)}")
