"""Asking a program that takes a prompt on its stdin and prints text."""

import os
import tempfile
from pathlib import Path

from pipeline.model.source import Unreadable
from pipeline.processes.programs import is_bare, run_program
from pipeline.proofread.instructions import INSTRUCTIONS
from pipeline.proofread.questions import Question
from pipeline.proofread.replies import Heard, complaint, replies_in
from pipeline.secrets import without_home
from pipeline.usage.help_layout import TERMINAL_CODES

LAST_LINES = 3  # of what a failing program printed


async def ask_command(argv: list[str], root: Path, timeout: float, questions: list[Question]) -> Heard:
    """Run the command once on these questions, in an empty folder, and return its replies or its failure.

    It gets the whole environment, where its sign-in may be.
    """
    is_relative = not is_bare(argv[0]) and not argv[0].startswith("~")
    program = str(root.absolute() / argv[0]) if is_relative else argv[0]
    prompt = "\n".join([INSTRUCTIONS, "", *(question.line for question in questions), ""])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        env = {**os.environ, "PWD": folder}
        ran = await run_program([program, *argv[1:]], Path(folder), env, timeout, stdin=prompt, errors_apart=True)
    if isinstance(ran, Unreadable):
        return Heard(failure=without_home(ran.reason.replace(program, argv[0])))
    output, errors = (TERMINAL_CODES.sub("", text).strip() for text in (ran.text, ran.errors))
    replies = replies_in(output, [question.id for question in questions])
    if replies and not ran.code:
        return Heard(replies)
    said = complaint(without_home(" ".join((errors or output).split("\n")[-LAST_LINES:])))
    return Heard(replies, f"it {ran.ending}{said}" if ran.code else f"it printed no answer{said}")
