"""`proofread`."""

import json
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
    config: ConfigOption = None,
) -> None:
    """Let any language model doubt the rows, through files of one JSON object a line.

    Example: docfresh proofread kiln --questions
    """
    from pipeline.cli.actions import settling
    from pipeline.files import read_text
    from pipeline.proofread.files import take_answers
    from pipeline.proofread.questions import INSTRUCTIONS, in_order
    from pipeline.report.phrases import count

    if questions == bool(answers):
        raise DocfreshError("Give either --questions or --answers FILE.")
    with settling(console.workspace(context, config), [sheet], "proofread" if answers else None, "", False) as (
        [desk],
        _,
    ):
        if not desk.state.sources:
            raise DocfreshError(f"{desk.file.label} has not been checked yet. Run `docfresh check` first.")
        if not answers:
            print(f'{INSTRUCTIONS}\nAdd the question\'s "id" to each answer.', file=sys.stderr)
            asked = (each for key, each in in_order(desk.archive, desk.report).items() if key not in desk.state.answers)
            sys.stdout.writelines(f"{json.dumps(question.as_data())}\n" for question in asked)
            return
        taken = take_answers(desk.archive, read_text(answers, str(answers)), str(answers))
        desk.change(state=taken.state)
        desk.save()
        disputed = sum(row.proofread == "wrong" for row in desk.report.rows)
        say(f"Stored {count(taken.answers, 'answer')}; {taken.left} to go. Disputed: {count(disputed, 'row')}.")
        for number, why in ((taken.misquoted, "its quote is in no excerpt"), (taken.unknown, "its id is not asked")):
            if number:
                say(f"Left out {count(number, 'answer')}: {why}.")
