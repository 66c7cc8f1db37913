"""A step's rows as plain lines for an editor, so that nobody has to escape JSON by hand."""

import re

from pipeline.errors import DocfreshError
from pipeline.model.finding import RowRef
from pipeline.model.steps import Step
from pipeline.report.phrases import one_line, when

FIELD = re.compile(r"(cmd|desc):[ \t]*(.*)")  # "cmd: --soak <time>"


def as_text(step: Step) -> str:
    rows = [f"cmd: {one_line(row.cmd)}\ndesc: {one_line(row.desc)}\n" for row in step.rows]
    notes = [
        note
        for finding in step.findings
        for note in (finding.message, *(f"{when(evidence)}: {evidence.quote}" for evidence in finding.evidence))
    ]
    return "\n".join([*rows, "# To drop a row, leave its cmd empty.", *(f"# {one_line(note)}" for note in notes), ""])


def from_text(rows: list[RowRef], edited: str) -> dict[RowRef, tuple[str, str]]:
    """Each row's cmd and desc, as they were saved."""
    fields: list[tuple[str, str]] = []
    for line in edited.lstrip("\ufeff").splitlines():
        if found := FIELD.match(line):
            fields.append((found[1], found[2].strip()))
        elif line.strip() and not line.startswith("#") and fields:  # the editor wrapped a long line
            fields[-1] = (fields[-1][0], f"{fields[-1][1]} {line.strip()}".strip())
    if [key for key, _ in fields] != ["cmd", "desc"] * len(rows):
        typed = "\n".join(f"  {key}: {value}" for key, value in fields)
        raise DocfreshError(
            f"Each row needs one cmd: line and then one desc: line, so nothing was changed. You wrote:\n{typed}"
        )
    return {row: (cmd, desc) for row, (_, cmd), (_, desc) in zip(rows, fields[::2], fields[1::2], strict=True)}
