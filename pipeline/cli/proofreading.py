"""`proofread`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import ConfigOption, say
from pipeline.cli.looking import SheetArgument
from pipeline.errors import DocfreshError


def proofread(
    context: typer.Context,
    sheet: SheetArgument,
    questions: Annotated[bool, typer.Option("--questions", help="Print what is still to be asked.")] = False,
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Store the answers in this file.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Let those answers clear touched and reworded rows.")] = False,
    config: ConfigOption = None,
) -> None:
    """Let any language model read the rows, through files of one JSON object a line.

    Example: docfresh proofread kiln --questions
    """
    from dataclasses import replace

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

    if questions == bool(answers) or (clear and questions):
        raise DocfreshError("Give either --questions, or --answers FILE with or without --clear.")
    workspace = console.workspace(context, config)
    with open_sheet(workspace, console.now(), sheet, "proofread" if answers else None) as desk:
        desk.require_checked()
        if not answers:
            print(INSTRUCTIONS, file=sys.stderr)
            asked = Questions(desk.archive).unanswered(desk.report, desk.state.answers)
            sys.stdout.buffer.writelines(f"{question.line}\n".encode() for question in asked)
            return
        taken = take(Questions(desk.archive), replies_in_file(read_text(answers, str(answers)), str(answers)), clear)
        desk.change(state=replace(desk.state, answers=taken.answers))
        left = Questions(desk.archive).unanswered(desk.report, taken.answers)
        stored = f"Stored {count(taken.stored, 'answer')}; {len(left)} to go."
        history.save([desk], stored)
        disputed = sum(row.proofread == "wrong" for row in desk.report.rows)
        cleared = sum(bool(row.cleared) for row in desk.report.rows)
        say(f"{stored} Disputed: {count(disputed, 'row')}." + f" Cleared: {count(cleared, 'row')}." * bool(cleared))
        for number, why in ((taken.misquoted, "its quote is in no source"), (taken.unknown, "its id is not asked")):
            if number:
                say(f"Left out {count(number, 'answer')}: {why}.")

    with open_cache(workspace.root) as cache:
        publish_steps(workspace, console.now(), cache, [desk.id])
