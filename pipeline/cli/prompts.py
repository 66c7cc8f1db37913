"""The questions that `docfresh review` asks at a terminal."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import typer

from pipeline.cli.console import say
from pipeline.collect.programs import invocation, words_of
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.finding import RowRef
from pipeline.model.new_row import GroupRef
from pipeline.model.steps import Step
from pipeline.report import terminal
from pipeline.report.phrases import one_line
from pipeline.review import editor_text


def ask(choices: dict[str, str]) -> str:
    """Wait for one of these keys, and return it."""
    choices = {key: one_line(label) for key, label in choices.items()}
    say("\n" + "  ".join(f"{terminal.paint(f'[{key}]', terminal.CYAN)} {label}" for key, label in choices.items()))
    while (key := typer.getchar().lower()) not in choices:
        pass
    say(terminal.paint(f"> {choices[key]}", terminal.DIM))
    return key


def chosen_group(groups: list[GroupRef], current: GroupRef) -> GroupRef:
    for number, group in enumerate(groups, 1):
        say(f"{number:>3}  {one_line(group.label)}")
    while (
        not 1
        <= (number := int(typer.prompt("Section", groups.index(current) + 1 if current in groups else 1)))
        <= len(groups)
    ):
        say(f"Give a number from 1 to {len(groups)}.")
    return groups[number - 1]


def edited(step: Step) -> dict[RowRef, tuple[str, str]]:
    """The cmd and desc of each of the step's rows, as the user's editor leaves them."""
    text = editor_text.as_text(step)
    while True:
        new = editor_text.from_text(step.rows, text := _in_editor(text))
        emptied = [cmd for row, (cmd, desc) in new.items() if cmd and row.desc and not desc]
        if not emptied or ask({"y": f"leave {emptied[0]} without a description", "e": "edit again"}) == "y":
            return new


def _in_editor(text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if sys.platform == "win32" else "vi")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "row.txt"
        path.write_text(text, "utf-8")
        try:
            subprocess.run(**invocation([*words_of(editor), str(path)], Path.cwd()), check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise DocfreshError(f"The editor ({editor}) failed, so nothing was changed. Set $EDITOR.") from error
        return read_text(path, "the edited row")
