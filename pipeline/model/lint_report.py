"""What `docfresh lint` found: the input of each of its formats."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pipeline.model.finding import Evidence, Kind, Verdict


class Doubt(StrEnum):
    """Why a line is unchecked."""

    UNPROBED = "unprobed"
    PARTIAL_HELP = "partial-help"
    NO_COMMAND = "no-command"
    MAY_BE_TEXT = "may-be-text"
    IN_BASELINE = "in-baseline"


@dataclass(slots=True)
class LintFinding:
    id: str  # the same at each place that has one cause
    kind: Kind
    rule: str  # the kind of misuse, such as "unknown-option"; for a finding about no one word, its kind
    subject: str
    message: str
    hint: str | None
    line: int
    column: int  # in characters, from 1
    end_line: int  # a later one only for a copy of help
    end_column: int  # after the word at fault
    text: str  # the whole of its first line
    evidence: list[Evidence]
    level: str = "error"  # "warning" for what may still work
    fix: str | None = None  # what `--fix` puts in the word's place
    unsafe_fix: str | None = None  # what it would put there with `--unsafe-fixes`
    fixed: bool = False

    @property
    def explanation(self) -> str:
        return f"{self.message} {self.hint}" if self.hint else self.message


@dataclass(slots=True)
class LintRow:
    line: int
    cmd: str
    verdict: Verdict
    findings: list[str]  # their ids
    reason: Doubt | None = None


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
    skipped: dict[str, list[str]] = field(default_factory=dict)  # the files that were left out, by why
    undocumented: list[str] = field(default_factory=list)  # "kiln fire --slow"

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
