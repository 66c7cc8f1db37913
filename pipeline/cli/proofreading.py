"""`proofread`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import ConfigOption, say
from pipeline.errors import DocfreshError


def proofread(
    context: typer.Context,
    sheet: Annotated[str | None, typer.Argument(metavar="[SHEET]", help="The sheet's id or file.")] = None,
    questions: Annotated[bool, typer.Option("--questions", help="Print what is still to be asked.")] = False,
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Store the answers in this file.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Let those answers settle what they have read.")] = False,
    trial: Annotated[bool, typer.Option("--try", help="Try the proofreader on invented rows.")] = False,
    config: ConfigOption = None,
) -> None:
    """Try your proofreader, or let any language model read the rows through files of one JSON object a line.

    With --try, it exits 1 if the model is not good enough.

    Example: docfresh proofread kiln --questions
    """
    from pipeline.files import read_text
    from pipeline.proofread.instructions import INSTRUCTIONS
    from pipeline.proofread.questions import Questions
    from pipeline.proofread.replies import replies_in_file
    from pipeline.proofread.taking import take
    from pipeline.publish.latest import publish_steps
    from pipeline.report.phrases import count
    from pipeline.review import history
    from pipeline.review.open_sheet import open_sheet
    from pipeline.snapshots.cache import open_cache

    if questions + bool(answers) + trial != 1 or (clear and not answers) or not (sheet or trial):
        raise DocfreshError("Give --try; or a sheet and --questions; or a sheet, --answers FILE and perhaps --clear.")
    workspace = console.workspace(context, config)
    if trial or not sheet:
        from pipeline.proofread.trial import try_model

        is_good, lines = try_model(workspace.config.proofreader, workspace.root)
        say("\n".join(lines))
        raise typer.Exit(0 if is_good else 1)
    with open_sheet(workspace, console.now(), sheet, "proofread" if answers else None) as own:
        own.require_checked()
        asked = list(Questions(own.archive, own.report))
        if not answers:
            print(INSTRUCTIONS, file=sys.stderr)
            sys.stdout.buffer.writelines(f"{question.line}\n".encode() for question in asked)
            return
        replies = replies_in_file(read_text(answers, str(answers)), str(answers))
        taken = take(own.archive, asked, replies, (own.now, own.today), clear)
        own.change(state=taken.state)
        stored = f"Stored {count(taken.stored, 'answer')}; {len(asked) - taken.stored} to go."
        history.save([own], stored)
        disputed = sum(row.proofread == "wrong" for row in own.report.rows)
        cleared = sum(bool(row.cleared) for row in own.report.rows)
        say(f"{stored} Disputed: {count(disputed, 'row')}." + f" Cleared: {count(cleared, 'row')}." * bool(cleared))
        if taken.misquoted:
            say(f"Left out {count(taken.misquoted, 'remark')}: the quote is in no source, or the row was not asked.")
        if unknown := len(replies) - taken.stored:
            say(f"Left out {count(unknown, 'answer')}: the id is of no open question.")
    with open_cache(workspace.root) as cache:
        publish_steps(workspace, console.now(), cache, [own.id])
