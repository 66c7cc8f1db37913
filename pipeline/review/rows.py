"""A finding's rows as plain lines for an editor, so that nobody has to escape JSON by hand."""

import re

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit, Finding, RowRef
from pipeline.report.phrases import one_line, when
from pipeline.sheets.file import SheetFile

FIELD = re.compile(r"(cmd|desc):[ \t]*(.*)")


def as_text(finding: Finding) -> str:
    rows = [f"cmd: {one_line(row.cmd)}\ndesc: {one_line(row.desc)}\n" for row in finding.rows]
    notes = [finding.message, *(f"{when(evidence)}: {evidence.quote}" for evidence in finding.evidence)]
    return (
        "\n".join([*rows, "# To drop a row, leave its cmd empty.", *(f"# {one_line(note)}" for note in notes)]) + "\n"
    )


def apply(file: SheetFile, rows: list[RowRef], edited: str) -> str:
    """The sheet's text with the rows as they were saved."""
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
    places = [place for place, _, _ in file.sheet.rows()]
    edits = []
    for row, (_, cmd), (_, desc) in zip(rows, fields[::2], fields[1::2], strict=True):
        place = places[row.number]
        if not cmd:
            edits.append(Edit.dropping(place))
        for key, old, new in (("cmd", row.cmd, cmd), ("desc", row.desc, desc)) if cmd else ():
            edits += [Edit.of_row(place, key, new)] if new != one_line(old) else []
    return file.form.with_edits(edits)
