"""What `lint` found, as SARIF 2.1.0 with all that GitHub's code scanning asks for."""

import re
from collections import Counter
from functools import reduce
from urllib.parse import quote

from pipeline import __version__
from pipeline.model.lint_report import LintFinding, LintRun
from pipeline.report.lint_text import never_named

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# What each rule finds, and what to do about it
RULES = {
    "unknown-option": ("The command has no such option.", "Correct the option's name, or take the option out."),
    "unknown-subcommand": ("There is no such subcommand.", "Correct the subcommand's name."),
    "misplaced-option": ("The option belongs to another command.", "Move it to the command that the message names."),
    "misplaced-subcommand": ("The subcommand belongs under another command.", "Write the command in full."),
    "missing-value": ("The option needs a value.", "Give it a value, or a placeholder such as <name>."),
    "value-for-switch": ("The option takes no value.", "Take the value out."),
    "bad-choice": ("The value is none of the choices.", "Use one of the choices that the message lists."),
    "extra-operand": ("The command takes fewer operands.", "Take the word out, or put quotes around its value."),
    "exclusive-options": ("The two options cannot be given together.", "Keep one of them."),
    "wrong-dash": ("The option starts with the wrong dashes.", "Run `docfresh lint --fix`."),
    "mismatch": ("The text says something else than the help.", "Make the text say what the help does."),
    "conflict": ("Two sources disagree about the name.", "Correct the source that is wrong."),
    "unknown-variable": ("The sources list the program's variables, but not this one.", "Correct its name."),
    "unknown-setting": ("The sources list the program's settings, but not this one.", "Correct its name."),
    "outdated-help": ("A copy of --help no longer matches.", "Run `docfresh lint --fix --unsafe-fixes`."),
    "broken-continuation": ("The command ends before its next line.", "End the line with a backslash alone."),
    "deprecated": ("The name is deprecated.", "Use its successor, or say that it is deprecated."),
}
OTHER_RULE = ("The sources do not back the text.", "Make the text say what the sources do.")
JUDGED_ON = "docfresh compares the text with the program's --help, and with any pages given with --docs."
IF_IT_IS_RIGHT = "If the line is right as it is, exempt it with a `docfresh: ignore` comment."
AS_TEXT = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})  # {0} would be a placeholder, [a](b) a link
LINE_END = re.compile(r"\r\n?|\n")
HASHED, HASH_BASE = 100, 37  # GitHub's hash of a line: the characters that it takes in, and its base


def as_sarif(run: LintRun) -> dict[str, object]:
    report, files = run.report, {file for file, _ in run.report.open}
    hashes = {file: line_hashes(run.texts[file].mended) for file in files}
    rules = [_rule(rule) for rule in sorted({finding.rule for _, finding in report.open})]
    failures = [{"level": "error", "message": {"text": error.translate(AS_TEXT)}} for error in report.errors]
    notices = [{"level": "warning", "message": {"text": each.translate(AS_TEXT)}} for each in never_named(report)]
    only_run = {
        "tool": {"driver": {"name": "docfresh", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures + notices}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(file, finding, hashes[file][finding.line - 1]) for file, finding in report.open],
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [only_run]}


def line_hashes(text: str) -> list[str]:
    """For each line, the fingerprint by which GitHub follows an alert from commit to commit.

    It is a hash of the text from that line on, without spaces and in UTF-16, and the count of such hashes so far.
    GitHub's upload action works it out too, and warns of a result that has any other.
    """
    lines = LINE_END.sub("\n", text).replace(" ", "").replace("\t", "")
    units = [*memoryview(f"{lines}\uffff".encode("utf-16")).cast("H")[1:], *[0] * HASHED]
    seen, hashes = Counter[int](), []
    for start in (0, *(at + 1 for at, unit in enumerate(units) if unit == ord("\n"))):
        number = reduce(lambda total, unit: total * HASH_BASE + unit, units[start : start + HASHED]) % 2**64
        seen[number] += 1
        hashes.append(f"{number:x}:{seen[number]}")
    return hashes


def _rule(rule: str) -> dict[str, object]:
    finds, remedy = RULES.get(rule, OTHER_RULE)
    return {
        "id": rule,
        "shortDescription": {"text": finds},
        "fullDescription": {"text": f"{finds} {JUDGED_ON}"},
        "help": {"text": f"{remedy} {IF_IT_IS_RIGHT}"},
    }


def _result(file: str, finding: LintFinding, line_hash: str) -> dict[str, object]:
    artifact = {"uri": quote(file, errors="surrogateescape")}
    region = {"startLine": finding.line, "startColumn": finding.column, "endColumn": finding.end_column}
    region["endLine"] = finding.end_line
    replacement = {"deletedRegion": region, "insertedContent": {"text": finding.fix}}
    fixes = [{"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}]
    return {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": {"text": finding.explanation.translate(AS_TEXT)},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": line_hash},
        "fixes": fixes if finding.fix else [],
    }
