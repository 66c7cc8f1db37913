"""A copy of a command's help in a listing, and how it differs from today's."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from textwrap import dedent
from typing import NamedTuple

from pipeline.judge.rule_findings import Finding, few
from pipeline.model.finding import Kind
from pipeline.read.commands import usages_of
from pipeline.read.names import LEADING_WORDS
from pipeline.read.sources import Sources
from pipeline.sheets.spans import Span
from pipeline.usage.cursor import Match
from pipeline.usage.grammar import EVERY_TOOL_HAS, Usage, usage_at
from pipeline.usage.help_layout import read_layout
from pipeline.usage.help_text import read_usage
from pipeline.usage.notation import FAINT_PROMPT, PROMPT
from pipeline.usage.option_entries import split_option
from pipeline.usage.shell import command_asked

ASKS_FOR_HELP = re.compile(r"[^|>]* (?:--help|-h|help(?: [a-z][\w-]*)*)\s*$")  # "kiln fire -h", "kiln help fire"
TYPED = re.compile(rf"{PROMPT.pattern}|{FAINT_PROMPT.pattern}|\s*[a-z][\w ./-]* (?:--help|-h)$")  # a line of input
LABEL = re.compile(r"^ *usage:", re.IGNORECASE | re.MULTILINE)
CUT_SHORT = re.compile(r"^\W*(?:\.\.\.|…)|\b(?:truncated|snip)\W*$|docfresh:", re.MULTILINE)  # "[...]"
BREAKS_OUT = re.compile(r"```|~~~|docfresh:|[^\S\n\t ]|[\x00-\x08\x0b-\x1f\x7f]")  # of a listing, if it were put in one


class HelpCopy(NamedTuple):
    command: tuple[str, ...]
    lines: list[Span]  # with their indents
    text: str
    is_whole: bool  # it is not cut short, and not of `-h`, which may show less

    def entries(self) -> Iterator[tuple[Span, str]]:
        """Each option and subcommand that it lists, with its description."""
        listed = read_usage(self.text, self.command).subcommands
        for entry in read_layout(self.text).entries:
            line, first = self.lines[entry.number - 1].strip(" \t│*"), re.split(r"[\s,|*]", entry.line)[0]
            if (entry.is_option or first in listed) and "example" not in entry.title and line.text.startswith(first):
                rest = split_option(entry.line)[2] if entry.is_option else entry.line[len(first) :]
                yield line[: len(entry.line) - len(rest) or None].strip(), " ".join([rest, *entry.below.values()])


def copies_in(lines: list[Span], programs: Sequence[str]) -> Iterator[HelpCopy]:
    """The copies in a listing: each output of a command, or else all of it, that has one command's usage."""
    margin = " " * min(len(line.text) - len(line.text.lstrip()) for line in lines if line)
    typed = [n for n, line in enumerate(lines) if TYPED.match(line.text) and not line.text.startswith(f"{margin} ")]
    for first, end in pairwise([-1, *typed, len(lines)]):
        asked, filled = lines[first].text if first >= 0 else "", [n for n in range(first + 1, end) if lines[n]]
        own = lines[filled[0] : filled[-1] + 1] if filled else []
        layout = read_layout(text := dedent("\n".join(line.text for line in own)))
        told = LEADING_WORDS.match(layout.usage_lines[0]) if len(layout.usages) == 1 else None
        shown, is_asked = tuple(told[0].split()) if told else layout.command, bool(ASKS_FOR_HELP.match(asked))
        command, labels = command_asked(asked) if is_asked else shown, len(LABEL.findall(text))
        is_one = labels == 1 or (is_asked and not labels)
        if is_one and command and command[0] in programs and any(each.is_option for each in layout.entries):
            yield HelpCopy(command, own, text, (not asked or asked.endswith("--help")) and not CUT_SHORT.search(text))


def difference(copy: HelpCopy, found: Match, now: Sources) -> tuple[Finding, str | None] | None:
    """The finding for a whole copy that has other names than today's help, and the text to put in its place."""
    command, old = (copy.command[0], *found.path), read_usage(copy.text, copy.command)
    new = usage_at(usages_of(now)[command[0]], found.path)
    if not new or len(command) != len(copy.command) or not copy.is_whole:
        return None
    lacks, gone = _only_in(new, old), _only_in(old, new)
    if not (lacks or gone) or 2 * len(lacks) > len(_only_in(new, Usage())):  # the latter is an excerpt
        return None
    told = [f"{verb} {few(names, 8)}" for verb, names in (("lacks", lacks), ("still has", gone)) if names]
    title = " ".join([*command, "--help"])
    finding = Finding(Kind.MISMATCH, title, ("copy", *lacks, *gone), f"This copy of `{title}` {', and '.join(told)}.")
    today = next(source.help_text for source in now if source.probed == " ".join(command))
    last = copy.text.rpartition("\n")[2]
    is_clear = (last.startswith(" ") or last in today) and not BREAKS_OUT.search(today)  # or text of the page's follows
    return finding, dedent(today).strip("\n") if is_clear else None


def _only_in(one: Usage, other: Usage) -> list[str]:
    options = (each.name for each in one.options if not {*each.names} & {*other.by_name, *EVERY_TOOL_HAS})
    return sorted({*options, *(name for name in one.subcommands.values() if name not in other.subcommands)})
