"""A document's rows through `lint`, with each finding put at its word.

Help is all that `lint` may have, and help is silent on much. So a name that no source has is no fault here, unless
the matcher rules it out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.bind.binding import bind
from pipeline.bind.row import Row
from pipeline.judge.lint import RULES, findings_by_rules, mismatch
from pipeline.judge.lint.command_lines import MatchedLine, WrongWord, flags_ruled_out, matched_lines, wrong_words
from pipeline.judge.rule_findings import Finding
from pipeline.linting.documents import Document, PlacedRow
from pipeline.model.finding import Verdict
from pipeline.model.lint_report import LintFinding, LintRow, LintSheet
from pipeline.read.commands import usages_of
from pipeline.read.heads import CODE_SPAN
from pipeline.read.sources import Sources, indexed
from pipeline.sheets.spans import Span
from pipeline.usage.misuse import MisuseKind

SURE_RULES = [rule for rule in RULES if rule is not mismatch.alias_differs]  # help often leaves aliases out
LONG_FLAG_ROW = re.compile(r"(?:-\w\W+(?:\S+ )?)?--?\w\w")  # "--out", "-o, --out"; "-c a.txt" may be anyone's
WORD = re.compile(r"[-‐-―−\w]+")  # with its dashes of any kind: "--vent"
NEGATED = re.compile(r"(?<!\S)! ")  # "! kiln -vent", which a test expects to fail
FEWEST_LEFT_OUT = 5  # unknown options; fewer may all be mistakes, however few are right


class RowFaults(NamedTuple):
    placed: PlacedRow
    lines: list[MatchedLine]
    words: list[WrongWord]
    others: list[Finding]
    is_settled: bool  # some source backs all of it


def faults_in(document: Document, now: Sources) -> list[RowFaults]:
    return [faults for placed in document.rows if (faults := _faults_of(placed, now))]


def with_partial_help(rows: Iterable[RowFaults], now: Sources) -> list[str]:
    """The programs whose help lacks most of the options that the rows pass, and whose parser may take any."""
    known, unknown = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for faults in (each for each in rows if each.lines):
        for _, command, found in faults.lines:
            known[command.program].update(passed.option.name for passed in found.options if passed.option)
        for word in (each for each in faults.words if each.misuse.kind is MisuseKind.UNKNOWN_OPTION):
            unknown[word.program].add(word.misuse.word.text)
    lenient = (name for name, usages in usages_of(now).items() if not any(u.habits.is_strict for u in usages.values()))
    return [name for name in lenient if len(unknown[name]) >= max(FEWEST_LEFT_OUT, len(known[name]))]


def lint_document(document: Document, rows: Sequence[RowFaults], partial: Collection[str]) -> LintSheet:
    """The findings and the verdict of each row. `partial` are the programs whose help leaves most options out."""
    sheet = LintSheet(document.label)
    backed = Counter[int]()  # by block: how many more of its flags are the program's than are not
    for faults in (each for each in rows if each.placed.row.cmd.startswith("-")):
        backed[faults.placed.block] += 1 if faults.is_settled else -1
    for placed, _, words, others, is_settled in rows:
        is_ours = backed[placed.block] >= 0  # if not, its table is about something else
        certain = (each for each in words if _is_certain(each, placed, partial))
        found = [_at_word(document, placed, word, each) for each in certain for word in _places_of(each, placed)]
        found = found if is_ours or not placed.row.cmd.startswith("-") else []
        found += (_at(document, placed.span, each, each.kind.value) for each in others if is_ours)
        sheet.findings += found
        if found:
            verdict = Verdict.CONTRADICTED if any(each.level == "error" for each in found) else Verdict.STALE
        else:
            verdict = Verdict.FRESH if is_settled and not words else Verdict.UNCHECKED
        line = document.place(placed.span.start)[0]
        sheet.rows.append(LintRow(line, placed.row.cmd, verdict, [each.id for each in found]))
    return sheet


def _faults_of(placed: PlacedRow, now: Sources) -> RowFaults | None:
    """What is wrong with a row, or None if no source could speak of it.

    Help speaks of command lines and flags, and a page of any name.
    """
    row = placed.row
    if not (lines := matched_lines(row, now)):
        if row.is_prose or not any(LONG_FLAG_ROW.match(row.cmd) or not source.is_help for source in now):
            return None
        binding = bind(row, now)
        is_backed = bool(binding.subjects) and not any(each.is_missing for each in binding.subjects)
        others = list(findings_by_rules(binding, now, SURE_RULES))
        return RowFaults(placed, lines, list(flags_ruled_out(binding, now)), others, is_backed)
    words = list(wrong_words(bind(row, now), now)) if any(each.match.misuses for each in lines) else []
    if row.is_prose:
        others = []
    elif row.desc:
        others = list(findings_by_rules(bind(row, now), now, SURE_RULES))
    else:
        others = list({found.id(""): found for line in lines for found in _of_names(now, line)}.values())
    return RowFaults(placed, lines, words, others, not any(each.match.unsettled for each in lines))


def _of_names(now: Sources, line: MatchedLine) -> list[Finding]:
    command = " ".join([line.command.program, *line.match.path])
    names = [f"{command} {passed.option.name}" for passed in line.match.options if passed.option] or [command]
    return [found for name in names for found in _of_name(now, name)]


@indexed
def _of_name(now: Sources, name: str) -> list[Finding]:
    """The findings for a bare command or option, such as "kiln fire --cone".

    A line with no description says only that its names exist. Docs repeat those, so each is judged once.
    """
    return list(findings_by_rules(bind(Row(name, ""), now), now, SURE_RULES))


def _is_certain(word: WrongWord, placed: PlacedRow, partial: Collection[str]) -> bool:
    kind, meant = word.misuse.kind, word.misuse.replacement
    may_be_left_out = word.program in partial and kind is MisuseKind.UNKNOWN_OPTION and not (meant and meant.is_sure)
    return not may_be_left_out and not (placed.only_names and kind is MisuseKind.MISSING_VALUE)


def _places_of(wrong: WrongWord, placed: PlacedRow) -> list[Span]:
    """Where the word is in the file. A sentence may show one command several times."""
    span, word = placed.span, wrong.misuse.word
    code = (span.group(found, 1) for found in CODE_SPAN.finditer(span.text) if found[1] == wrong.line)
    return [line[word.start : word.end] for line in (code if placed.row.is_prose else [span])] or [span]


def _at_word(document: Document, placed: PlacedRow, word: Span, wrong: WrongWord) -> LintFinding:
    """The finding at a wrong word, with an edit if one name is surely meant and takes just that word's place.

    Only an edit of dashes is safe, unless the line shows them as a mistake: it has the right spelling too, it is
    expected to fail, or its output quotes them.
    """
    misuse, meant = wrong.misuse, wrong.misuse.replacement
    found = _at(document, word, wrong.finding, misuse.kind.value)
    is_whole = word.text == misuse.word.text and list(word.starts[1:]) == list(word.ends[:-1])
    if not (meant and meant.is_sure and is_whole):
        return found
    if len(meant.text) != word.end - word.start and any(word.start in table for table in document.drawn_tables):
        return found
    is_shown_up = meant.text in WORD.findall(found.text) or word.text in WORD.findall(placed.output)
    if misuse.kind is MisuseKind.WRONG_DASH and not is_shown_up and not NEGATED.search(found.text):
        return replace(found, fix=meant.text)
    return replace(found, unsafe_fix=meant.text)


def _at(document: Document, word: Span, finding: Finding, rule: str) -> LintFinding:
    line, column = document.place(word.start)
    text = document.line(line)
    end = min(column + word.end - word.start, len(text) + 1)
    told = (finding.subject, finding.message, finding.hint)
    return LintFinding(finding.id(document.label), finding.kind, rule, *told, line, column, end, text, finding.evidence)
