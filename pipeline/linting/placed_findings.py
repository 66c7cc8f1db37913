"""A document's rows through `lint`, with each finding put at its word.

Help is all that `lint` may have, and help is silent on much. So a name that no source has is no fault here, unless
the matcher rules it out.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from pipeline.bind.binding import bind
from pipeline.bind.row import Row
from pipeline.judge.lint import RULES, findings_by_rules, mismatch
from pipeline.judge.lint.absence import NAMED
from pipeline.judge.lint.command_lines import MatchedLine, WrongWord, finding_of, matched_lines, wrong_words
from pipeline.judge.lint.unlisted import unlisted_names
from pipeline.judge.rule_findings import Finding, digest
from pipeline.linting.baseline import KnownNames
from pipeline.linting.documents import Document, PlacedRow
from pipeline.linting.pasted_help import difference
from pipeline.linting.shown_commands import broken_joint
from pipeline.model.finding import Kind, Verdict
from pipeline.model.lint_report import Doubt, LintFinding, LintRow, LintSheet
from pipeline.read.commands import usages_of
from pipeline.read.lazy import indexed
from pipeline.read.sources import Sources
from pipeline.sheets.spans import Span
from pipeline.usage.grammar import Usage, usage_at
from pipeline.usage.misuse import Misuse, MisuseKind

SURE_RULES = [rule for rule in RULES if rule is not mismatch.alias_differs]  # help often leaves aliases out
WORD = re.compile(r"[-‐-―−\w]+")  # with its dashes of any kind: "--vent"
# A line that may show a mistake on purpose: "! kiln -vent", "kiln -vent || true", "Wrong: `kiln -vent`"
ON_PURPOSE = re.compile(
    r"(?<!\S)! |\|\||2>|[✗✘❌]|^\s*(?:if|while|until) |\b(?:grep|sed) |"
    r"(?<![\w-])(?:wrong|incorrect|invalid|mistakes?|errors?|fails?|never|avoid|not|don['’]t|assert|expect)(?![\w-])",
    re.IGNORECASE,
)
REFUSAL = re.compile(r"error|unknown|unrecogni[sz]ed|no such|invalid", re.IGNORECASE)  # in a command's output
OF_PLUGINS = re.compile(r"(?:^|/)(?:plugin|extension|addon)s?/[^/]*\.(?:mdx?|rst)$")  # "docs/plugins/wheel.md"
UNKNOWN = [kind.value for kind in MisuseKind if kind.is_of_a_name]
FEWEST_LEFT_OUT = 5  # unknown options; fewer may all be mistakes, however few are right


class PlacedFault(NamedTuple):
    cause: str  # as a baseline lists it: "kiln fire --fast", "kiln fire medium (bad-choice)"
    finding: LintFinding
    doubt: Doubt | None = None


class RowFaults(NamedTuple):
    placed: PlacedRow
    names: dict[str, bool]  # whether help has each; and False for the cause of each fault
    faults: list[PlacedFault]
    doubt: Doubt | None


def faults_in(document: Document, now: Sources, baseline: KnownNames) -> list[RowFaults]:
    """What is wrong with each row that a source could speak of: help of commands and flags, and a page of any name."""
    rows, usages, has_pages = [], usages_of(now), not all(source.is_help for source in now)
    for placed in document.rows:
        lines = matched_lines(Row(placed.line.text, ""), now)
        names = {name.in_full: name.is_known for line in lines for name in line.match.names}
        faults = list(_of_words(document, placed, lines, now, baseline))
        faults += _of_layout(document, placed, lines, now)
        if (lines or has_pages) and all(names.values()) and not placed.row.is_prose:
            faults += _of_facts(document, placed, names, now)
        unsettled = (usage_at(usages[command.program], found.path) for _, command, found in lines if found.unsettled)
        doubt = next((Doubt.PARTIAL_HELP if usage else Doubt.UNPROBED for usage in unsettled), None)
        names |= {fault.cause: False for fault in faults}
        rows += [RowFaults(placed, names, faults, doubt)] if lines or faults else []
    return rows


def left_out_of_help(rows: Sequence[RowFaults], now: Sources) -> set[str]:
    """The causes that only show that help is partial, as it lacks many variables or operands, or most options."""
    faults = [fault for row in rows for fault in row.faults if not (row.placed.block or fault.finding.unsafe_fix)]
    variables = {cause for cause, found, _ in faults if found.rule == "unknown-variable" and not found.hint}
    left_out = variables if len(variables) >= FEWEST_LEFT_OUT else set()
    operands = Counter(cause for cause, _ in {(c, f.message) for c, f, _ in faults if "takes no operand" in f.message})
    left_out |= {cause for cause, number in operands.items() if number >= FEWEST_LEFT_OUT}
    unknown = {cause for cause, found, _ in faults if found.rule == MisuseKind.UNKNOWN_OPTION}
    known = {name for row in rows for name, is_known in row.names.items() if is_known and " -" in name}
    for program in (name for name, own in usages_of(now).items() if not any(u.habits.is_strict for u in own.values())):
        own = {cause for cause in unknown if cause.startswith(f"{program} ")}
        had = {name.split()[-1] for name in known if name.startswith(f"{program} ")}
        left_out |= own if len({cause.split()[-1] for cause in own}) >= max(FEWEST_LEFT_OUT, len(had)) else set()
    return left_out


def lint_document(
    document: Document, rows: Sequence[RowFaults], partial: Collection[str], baseline: KnownNames
) -> LintSheet:
    """The findings and the verdict of each row. `partial` are the causes that `left_out_of_help` gave."""
    sheet, backed = LintSheet(document.label), Counter[int]()  # by block: its known flags, less the unknown
    for row in (each for each in rows if each.placed.block):
        backed[row.placed.block] += -1 if row.doubt or any(f.finding.rule in UNKNOWN for f in row.faults) else 1

    def doubt_of(fault: PlacedFault, block: int) -> Doubt | None:
        cause, doubt = fault.cause, Doubt.PARTIAL_HELP if fault.cause in partial else fault.doubt
        doubt = doubt if backed[block] >= 0 else Doubt.NO_COMMAND  # its table is about something else
        return {True: None, False: doubt or Doubt.IN_BASELINE, None: doubt}[baseline.names.get(cause)]

    for placed, _, faults, doubt in rows:
        found = [fault.finding for fault in faults if not doubt_of(fault, placed.block)]
        reason = None if found else doubt_of(faults[0], placed.block) if faults else doubt
        verdict = Verdict.UNCHECKED if reason else Verdict.STALE if found else Verdict.FRESH
        verdict = Verdict.CONTRADICTED if any(each.level == "error" for each in found) else verdict
        line = document.place(placed.span.start)[0]
        sheet.rows.append(LintRow(line, placed.row.cmd, verdict, [each.id for each in found], reason))
        sheet.findings += found
    return sheet


def _of_words(
    document: Document, placed: PlacedRow, lines: list[MatchedLine], now: Sources, baseline: KnownNames
) -> Iterator[PlacedFault]:
    row, usages = Row(placed.line.text, ""), usages_of(now)
    words = list(wrong_words(bind(row, now), now)) if any(each.match.misuses for each in lines) else []
    for _, command, found in lines:
        lost = baseline.lost(command.program, found.names, usages[command.program])
        words += (WrongWord(finding_of(row, command, each, None, now), each, command.program) for each in lost)
    named = lines[0].match.path[: len(lines[0].match.steps)] if lines else ()  # and not a default subcommand
    for told, misuse, program in {each.misuse.word: each for each in words}.values():
        word, kind, doubt = misuse.word, misuse.kind, None
        what = [] if kind is MisuseKind.EXTRA_OPERAND else [word.text]  # any word there is one cause
        cause = " ".join([program, *misuse.path, *what]) + ("" if kind.is_of_a_name else f" ({kind})")
        is_of_the_heading = placed.line.starts[word.start] == placed.line.ends[word.start]
        is_refused = word.text in WORD.findall(placed.output) and REFUSAL.search(placed.output)  # as the page shows
        is_explained = is_refused or _is_explained(word.text, program, document.label, document.text)
        if is_of_the_heading or (placed.block and usages[program].get(named, Usage()).subcommands):
            doubt = Doubt.NO_COMMAND
        elif kind in placed.excused or (kind.is_of_a_name and is_explained):
            doubt = Doubt.MAY_BE_TEXT
        is_of_flags = placed.row.cmd[0] == "-" and not placed.row.cmd.startswith("- ")  # and no item of a YAML list
        is_an_aside = is_of_flags and word.text[:1] != "-" and not is_of_the_heading  # "--help (-h)"
        if (kind.is_of_a_name or not doubt) and not is_an_aside:
            yield PlacedFault(cause * (not is_of_the_heading), _at_word(document, placed, misuse, told, cause), doubt)


def _of_layout(document: Document, placed: PlacedRow, lines: list[MatchedLine], now: Sources) -> Iterator[PlacedFault]:
    """The warnings for a copy of help, for a broken continuation, and for a variable or a setting."""
    span = placed.span
    if placed.copy and lines and (outdated := difference(placed.copy, lines[0].match, now)):
        yield (fault := _fault(document, span, outdated[0], "outdated-help"))
        fault.finding.unsafe_fix = outdated[1] and document.as_written_at(span, outdated[1])
    elif lines and not (placed.excused or placed.copy) and (broken := broken_joint(span, document.text)):
        yield _fault(document, broken[0], Finding(Kind.MISMATCH, span.text, (), broken[1]), "broken-continuation")
    for told, noun in unlisted_names(placed.row, now):
        yield _fault(
            document, span[max(0, span.text.find(told.subject)) :][: len(told.subject)], told, f"unknown-{noun}"
        )


def _of_facts(document: Document, placed: PlacedRow, names: Iterable[str], now: Sources) -> Iterator[PlacedFault]:
    """What the rules find. A line with no description says only that its names exist."""
    row = placed.row
    said = [(row.cmd, row.desc, row.titles)] if row.desc else [(name, "", "") for name in names]
    for told in {found.id(""): found for each in said for found in _by_rules(now, *each)}.values():
        may_work = told.kind is Kind.DEPRECATED or told.basis[:2] == ("choices", "→")  # the list only lacks some
        if not (told.kind is Kind.DEPRECATED and placed.admits):
            yield _fault(document, placed.span, told, told.kind.value, "warning" if may_work else "error")


@indexed
def _by_rules(now: Sources, cmd: str, desc: str, titles: str) -> list[Finding]:
    return list(findings_by_rules(bind(Row(cmd, desc, titles=titles), now), now, SURE_RULES))


@lru_cache(maxsize=256)  # a page repeats a name
def _is_explained(word: str, program: str, label: str, text: str) -> bool:
    """Whether a file says that there is no such name, or makes such a subcommand, as a script or a plugin."""
    name, own = re.escape(word), re.escape(program)
    absent = rf"(?:(?:n['’]t|not) (?:have|provide|offer)|is no|has no)(?: an?| the)? `+(?:{own} )?{name}`"
    made = rf"^[ \t]*{name}(?:\.\w+)? = |[(,=] ?[\"']{name}[\"']|(?<![\w#-]){own}-{name}(?![\w(.-])"
    is_made = not word.startswith("-") and (OF_PLUGINS.search(label) or re.search(made, text, re.MULTILINE))
    return bool(is_made or re.search(absent, text))


def _at_word(document: Document, placed: PlacedRow, misuse: Misuse, told: Finding, cause: str) -> LintFinding:
    """The finding at a wrong word, with an edit if one name is surely meant and takes just that word's place.

    Only an edit of dashes is safe, and not in a title, nor where they are shown as a mistake: the line has the right
    spelling too, it or the line above expects a failure, or its output quotes them.
    """
    word, meant = placed.line[misuse.word.start : misuse.word.end], misuse.replacement
    found = _fault(document, word, told, misuse.kind.value, "error", cause).finding
    is_whole = word.text == misuse.word.text and list(word.starts[1:]) == list(word.ends[:-1])
    if not (meant and meant.is_sure and is_whole):
        return found
    if len(meant.text) != word.end - word.start and any(word.start in table for table in document.drawn_tables):
        return found
    is_shown_up = meant.text in WORD.findall(found.text) or word.text in WORD.findall(placed.output)
    is_shown_up |= any(ON_PURPOSE.search(document.line(n)) for n in (max(1, found.line - 1), found.line))
    if misuse.kind is MisuseKind.WRONG_DASH and not is_shown_up and not document.is_in_a_title(word.start):
        return replace(found, fix=meant.text)
    return replace(found, unsafe_fix=meant.text)


def _fault(
    document: Document, at: Span, told: Finding, rule: str, level: str = "warning", cause: str = ""
) -> PlacedFault:
    cause = cause or f"{told.subject} ({' '.join([rule, *(() if told.basis == NAMED else told.basis)])})"
    (line, column), end = document.place(at.start), document.place(at.end)
    text, said = document.line(line), (told.subject, told.message, told.hint)
    end = end if end[0] == line or rule == "outdated-help" else (line, len(text) + 1)
    return PlacedFault(
        cause, LintFinding(digest(cause), told.kind, rule, *said, line, column, *end, text, told.evidence, level)
    )
