"""The questions that `docfresh review` asks at a terminal, and rows as plain lines for an editor."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import typer

from pipeline.cli.console import say
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.finding import FindingReport
from pipeline.model.new_row import GroupRef
from pipeline.processes.programs import invocation, words_of
from pipeline.report import terminal
from pipeline.report.phrases import one_line, when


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
    default = groups.index(current) + 1 if current in groups else 1
    while not 1 <= (number := int(typer.prompt("Section", default))) <= len(groups):
        say(f"Give a number from 1 to {len(groups)}.")
    return groups[number - 1]


def edited(rows: Sequence[Mapping[str, str]], findings: Sequence[FindingReport]) -> list[dict[str, str]]:
    """The `fields` of these rows, as the user's editor leaves them."""
    text = as_text(rows, findings)
    while True:
        new = from_text(rows, text := _in_editor(text))
        pairs = zip(rows, new, strict=True)
        emptied = [now["cmd"] for was, now in pairs if now["cmd"] and was.get("desc") and not now["desc"]]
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


def as_text(rows: Sequence[Mapping[str, str]], findings: Sequence[FindingReport]) -> str:
    """The `fields` of each row, with the findings as comments."""
    texts = ["".join(f"{name}: {one_line(text)}\n" for name, text in fields.items()) for fields in rows]
    notes = [
        note
        for finding in findings
        for note in (finding.message, *(f"{when(evidence)}: {evidence.quote}" for evidence in finding.evidence))
    ]
    return "\n".join([*texts, "# To drop a row, leave its cmd empty.", *(f"# {one_line(note)}" for note in notes), ""])


def from_text(rows: Sequence[Mapping[str, str]], edited: str) -> list[dict[str, str]]:
    """The same fields, as they were saved."""
    names = [name for fields in rows for name in fields]
    typed: list[tuple[str, str]] = []
    for line in edited.lstrip("\ufeff").splitlines():
        if name := max((name for name in names if line.startswith(f"{name}:")), key=len, default=None):
            typed.append((name, line[len(name) + 1 :].strip()))
        elif line.strip() and not line.startswith("#") and typed:  # the editor wrapped a long line
            typed[-1] = (typed[-1][0], f"{typed[-1][1]} {line.strip()}".strip())
    if [name for name, _ in typed] != names:
        wrote = "".join(f"\n  {name}: {text}" for name, text in typed)
        needed = " and then ".join(f"one {name}: line" for name in rows[0])
        raise DocfreshError(f"Each row needs {needed}, so nothing was changed. You wrote:{wrote}")
    texts = iter(typed)
    return [dict(islice(texts, len(fields))) for fields in rows]
