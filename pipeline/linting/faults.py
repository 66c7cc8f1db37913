"""A document's rows through `lint`, with each finding put at its word.

Help is all that `lint` may have, and help is silent on much. So a name that no source has is no fault here, unless
the matcher rules it out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pipeline.bind.binding import bind
from pipeline.bind.row import Row
from pipeline.judge.lint import RULES, findings_by_rules, mismatch
from pipeline.judge.lint.command_lines import MatchedLine, WrongWord, flags_ruled_out, matched_lines, wrong_words
from pipeline.judge.rule_findings import Finding
from pipeline.linting.documents import Document, PlacedRow
from pipeline.model.finding import Verdict
from pipeline.model.lint import LintFinding, LintRow, LintSheet
from pipeline.read.source import Sources, indexed
from pipeline.read.usages import usages_of
from pipeline.sheets.spans import Span
from pipeline.usage.misuse import MisuseKind

SURE_RULES = [rule for rule in RULES if rule is not mismatch.alias_differs]  # help often leaves aliases out
LONG_FLAG_ROW = re.compile(r"(?:-\w\W+(?:\S+ )?)?--?\w\w")  # "--out", "-o, --out"; "-c a.txt" may be anyone's
FEWEST_LEFT_OUT = 5  # unknown options; fewer may all be mistakes, however few are right


class RowFaults(NamedTuple):
    words: list[WrongWord]
    others: list[Finding]
    is_settled: bool  # some source backs all of it


def lint_document(document: Document, now: Sources, partial: Collection[str] = ()) -> LintSheet:
    """The findings and the verdict of each row of a document.

    `partial` are the programs whose help leaves most options out.
    """
    sheet = LintSheet(document.label)
    judged = [(placed, faults) for placed in document.rows if (faults := _faults_of(placed.row, now))]
    backed = Counter[int]()  # by block: how many more of its flags are the program's than are not
    for placed, faults in judged:
        backed[placed.block] += (1 if faults.is_settled else -1) if placed.row.cmd.startswith("-") else 0
    for placed, faults in judged:
        certain = faults._replace(words=[word for word in faults.words if not _is_left_out(word, partial)])
        found = list(_placed(document, placed, certain, is_ours=backed[placed.block] >= 0))
        sheet.findings += found
        if found:
            verdict = Verdict.CONTRADICTED if any(each.level == "error" for each in found) else Verdict.STALE
        else:
            verdict = Verdict.FRESH if faults.is_settled and not faults.words else Verdict.UNCHECKED
        line = document.place(placed.span.start)[0]
        sheet.rows.append(LintRow(line, placed.row.cmd, verdict, [each.id for each in found]))
    return sheet


def with_partial_help(documents: Sequence[Document], now: Sources) -> list[str]:
    """The programs whose help lacks most of the options that the documents pass, and whose parser may take any."""
    known, unknown = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for placed in (placed for document in documents for placed in document.rows):
        for _, command, found in matched_lines(placed.row, now):
            known[command.program].update(passed.option.name for passed in found.options if passed.option)
            unknown[command.program].update(m.word.text for m in found.misuses if m.kind is MisuseKind.UNKNOWN_OPTION)
    lenient = (name for name, usages in usages_of(now).items() if not any(u.habits.is_strict for u in usages.values()))
    return [name for name in lenient if len(unknown[name]) >= max(FEWEST_LEFT_OUT, len(known[name]))]


def _is_left_out(word: WrongWord, partial: Collection[str]) -> bool:
    is_a_slip = word.misuse.replacement and word.misuse.replacement.is_sure
    return word.program in partial and word.misuse.kind is MisuseKind.UNKNOWN_OPTION and not is_a_slip


def _faults_of(row: Row, now: Sources) -> RowFaults | None:
    """What is wrong with a row, or None if no source could speak of it.

    Help speaks of command lines and flags, and a page of any name.
    """
    if not (lines := matched_lines(row, now)):
        if row.is_prose or not any(LONG_FLAG_ROW.match(row.cmd) or not source.is_help for source in now):
            return None
        binding = bind(row, now)
        is_backed = bool(binding.subjects) and not any(each.is_missing for each in binding.subjects)
        return RowFaults(
            list(flags_ruled_out(binding, now)), list(findings_by_rules(binding, now, SURE_RULES)), is_backed
        )
    words = list(wrong_words(bind(row, now), now)) if any(each.match.misuses for each in lines) else []
    if row.is_prose:
        others = []
    elif row.desc:
        others = list(findings_by_rules(bind(row, now), now, SURE_RULES))
    else:
        others = list({f.id(""): f for line in lines for name in _names(line) for f in _of_name(now, name)}.values())
    return RowFaults(words, others, not any(each.match.unsettled for each in lines))


def _names(line: MatchedLine) -> list[str]:
    """The line's command with each of its options: "kiln fire --cone"."""
    command = " ".join([line.command.program, *line.match.path])
    return [f"{command} {passed.option.name}" for passed in line.match.options if passed.option] or [command]


@indexed
def _of_name(now: Sources, name: str) -> list[Finding]:
    """The findings for a bare command or option, such as "kiln fire --cone".

    A line with no description says only that its names exist. Docs repeat those, so each is judged once.
    """
    return list(findings_by_rules(bind(Row(name, ""), now), now, SURE_RULES))


def _placed(document: Document, placed: PlacedRow, faults: RowFaults, is_ours: bool) -> Iterator[LintFinding]:
    """A row's faults as findings, each at its line and column.

    `is_ours` says that the flags around the row are mostly the program's. If not, its table is about something else.
    """
    row, span = placed.row, placed.span
    for finding, misuse, line, _ in faults.words if is_ours or not row.cmd.startswith("-") else ():
        if not (placed.only_names and misuse.kind is MisuseKind.MISSING_VALUE):
            at = span.text.find(f"`{line}`") + 1 if row.is_prose else 0
            word, meant = span[at + misuse.word.start : at + misuse.word.end], misuse.replacement
            is_as_written = document.text[word.start : word.end] == misuse.word.text
            fix = meant.text if meant and meant.is_sure and is_as_written else None
            yield _at(document, word, finding, misuse.kind.value, fix)
    for finding in faults.others if is_ours else ():
        yield _at(document, span, finding, finding.kind.value, None)


def _at(document: Document, word: Span, finding: Finding, rule: str, fix: str | None) -> LintFinding:
    line, column = document.place(word.start)
    text = document.line(line)
    end = min(column + word.end - word.start, len(text) + 1)
    told = (finding.subject, finding.message, finding.hint)
    return LintFinding(
        finding.id(document.label), finding.kind, rule, *told, line, column, end, text, finding.evidence, fix
    )
