"""What `docfresh lint` found: the input of each of its formats."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.model.finding import Evidence, Kind, Verdict


@dataclass(slots=True)
class LintFinding:
    id: str
    kind: Kind
    rule: str  # the kind of misuse, such as "unknown-option"; for a finding about no one word, its kind
    subject: str
    message: str
    hint: str | None
    line: int
    column: int  # in characters, from 1
    end_column: int  # after the word at fault
    text: str  # the whole line
    evidence: list[Evidence]
    fix: str | None = None  # what `--fix` puts in the word's place
    unsafe_fix: str | None = None  # what it would put there with `--unsafe-fixes`
    fixed: bool = False

    @property
    def level(self) -> str:
        """The severity: "warning" for something deprecated, which still works, and otherwise "error"."""
        return "warning" if self.kind is Kind.DEPRECATED else "error"

    @property
    def explanation(self) -> str:
        return f"{self.message} {self.hint}" if self.hint else self.message


@dataclass(slots=True)
class LintRow:
    line: int
    cmd: str
    verdict: Verdict
    findings: list[str]  # their ids


@dataclass
class LintSheet:
    file: str
    rows: list[LintRow] = field(default_factory=list)
    findings: list[LintFinding] = field(default_factory=list)


@dataclass
class LintReport:
    sheets: list[LintSheet] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # what could not be run or read
    notes: list[str] = field(default_factory=list)  # what was not checked, and why

    @property
    def open(self) -> list[tuple[str, LintFinding]]:
        """The findings that are still to be mended, each with its file."""
        return [(sheet.file, finding) for sheet in self.sheets for finding in sheet.findings if not finding.fixed]

    @property
    def exit_code(self) -> int:
        return 2 if self.errors else int(any(finding.level == "error" for _, finding in self.open))


class FileTexts(NamedTuple):
    read: str
    mended: str  # with the edits of `--fix` or `--diff`


class LintRun(NamedTuple):
    report: LintReport
    texts: dict[str, FileTexts]  # by file
