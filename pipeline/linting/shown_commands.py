"""The commands that a reader would see in a block, and how sure it is that each is meant to be run."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from pipeline.read.names import FLAG
from pipeline.read.words import word_set
from pipeline.sheets.blocks import SheetBlock, SheetShape
from pipeline.sheets.entries import COMMENT_BESIDE, STEP, joined_lines
from pipeline.sheets.inline import CODE, HTML_MARKUP, Syntax, as_read
from pipeline.sheets.program import Owners
from pipeline.sheets.prose import SENTENCE_END, is_bygone
from pipeline.sheets.spans import Span
from pipeline.usage.misuse import MisuseKind
from pipeline.usage.notation import PROMPT
from pipeline.usage.shell import find_commands

# The misuses that are no fault in a sentence or a table; in a string, a comment or a row of flags; and in such text if
# no option or launcher shows that it is a command
IN_A_SENTENCE = frozenset({MisuseKind.MISSING_VALUE})
IN_A_STRING = frozenset(kind for kind in MisuseKind if not kind.is_of_a_name and kind is not MisuseKind.WRONG_DASH)
IN_ANY_TEXT = frozenset(MisuseKind) - {MisuseKind.UNKNOWN_OPTION, MisuseKind.MISPLACED_OPTION}

PROSE_WORDS = word_set("the an is are was be will that which you your of like by its")
SENTENCE_MARK = re.compile(r"[a-z]{2,}[.,]")  # "away." in "kiln records are thrown away."
PROSE_LINE = re.compile(r"[^#\"]*?(?<![\w'-])(?<!' )(?:[a-z]+,? ){7}")  # seven words in a row, and in no comment
# The end of the text above a listing of output: "You should see this:"
OUTPUT = re.compile(r"\b(?:(?:following|this|example) output|output (?:is|will|looks|like)|prints|should see)\b[^.]*:$")
# Where a line may hold a command: in quotes, or after a key, a sign, a comment's mark or a runner of scripts
WITHIN = re.compile(
    r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'"""
    r"""|(?:^#!? ?|^(?:- )?(?:\w+ )?[\w.][\w.-]* ?[=:] ?|[*$>❯✗] |\b(?:yarn|pnpm|bun|\w+ run) )(?=([^\s"'].*))"""
)
JSON_ESCAPE = re.compile(r'\\["\\]')
# What comes before a string that is run: '"scripts": {"a": "b", "c": "', 'cmd = "'
RUNS_IT = re.compile(r"(?:(?:scripts|tasks)(?:\]|\": ?\{)(?:[^{}\[\]]|\$\{\w+\})*|\b(?:run|cmd|commands?)\W*)$")
# A command as a list of words: '["kiln", "fire"]', '"command": "kiln", "args": ["fire"]'
ARGV = re.compile(r"""(?:\b(?:command|entry)\W{1,5}([\w./ -]{1,200}?)["',\s]+args\W{1,4}\[|\[(?= *["']))([^\[\]]*)\]""")
SHEBANG = re.compile(r"^#! ?")
COMMA = re.compile(r"""("[^"]*"|'[^']*')|,""")  # outside quotes
MARKED_TEXT = re.compile(rf"{CODE}|\[([^\[\]`]+)\][(\[]|\*\*([^*`]+)\*\*")  # `a`, [a](a.md), **a**
AFTER_A_BACKSLASH = re.compile(r"(?<= )\\[ \t]+(?:#.*)?\r?\n")
OPTIONS_BELOW = re.compile(r"[ \t]*\r?\n([ \t]*)--?[a-z](?:\S| (?! )| +\\)*\s*?$", re.MULTILINE)  # and no description
LONGEST_TABLE = 4_000  # characters of scripts, above a string, in which their title is looked for


class Shown(NamedTuple):
    span: Span
    excused: frozenset[MisuseKind] = frozenset()
    output_end: int = 0


def shown_in(block: SheetBlock, lines: list[Span], above: str, is_pre: bool, owners: Owners) -> Iterator[Shown]:
    """The commands in a block, the surest first. A later one may overlap an earlier one, or its output.

    `lines` are the block's, with their indents. `above` is the text before it. `is_pre` tells that it lies in a <pre>.
    """
    if is_pre := is_pre and not block.mark:
        lines = [line.replaced(HTML_MARKUP, lambda tag: html.unescape(tag) * (tag[0] == "&")) for line in lines]
    is_listing = is_pre or block.shape is SheetShape.LISTING
    is_plain = block.shape is SheetShape.PARAGRAPH and block.syntax is Syntax.VERBATIM
    is_set_off = is_listing or (is_plain and lines[0].text.startswith("  "))
    is_output = "output" in block.mark or OUTPUT.search(above[-200:].lower())
    is_text = block.mark in ("", "text", "txt") and any(PROSE_LINE.match(line.text) for line in lines)
    is_prompted = any(PROMPT.match(line.text) for line in lines)
    is_sure = is_prompted or (is_set_off and not is_output and not is_text)
    lists = [*_in_lists(block.text)] if is_listing else []
    found = [each for each in lists if each.excused == IN_A_STRING]
    for line, end in joined_lines(lines, block.is_a_file) if block.mark != "diff" else ():
        cmd = line.split(COMMENT_BESIDE)[0]
        if not (block.mark or owners.is_ours(cmd.text.partition("`")[0])) and "`" in cmd.text:
            continue  # a sentence, and no substitution
        if owners.is_ours(cmd.text) and (not block.is_yaml or STEP.match(cmd.text)):
            found.append(Shown(cmd, frozenset() if is_sure else IN_ANY_TEXT, end))
        elif is_listing:
            found += _within(line, block.text, owners)
    found += [*lists, *_in_sentences(block.text, IN_ANY_TEXT if is_listing and block.mark else IN_A_SENTENCE)]
    return (graded for each in found for graded in _graded(each, owners, is_prompted and not each.excused))


def _in_lists(text: Span) -> Iterator[Shown]:
    for found in ARGV.finditer(text.text):
        words = Span.joined([text.group(found, 1), text.group(found, 2)])
        yield Shown(words.replaced(COMMA, lambda _: " ").strip(), IN_A_STRING if found[1] else IN_ANY_TEXT)


def _within(line: Span, whole: Span, owners: Owners) -> Iterator[Shown]:
    for found in WITHIN.finditer(line.text):
        if owners.is_ours(found[found.lastindex or 0]) and not line.text.startswith(":", found.end()):  # or it is a key
            inner = line.group(found, found.lastindex or 0).replaced(JSON_ESCAPE, lambda pair: pair[1])
            at = bisect_left(whole.starts, inner.start)
            is_run = RUNS_IT.search(whole.text, max(0, at - LONGEST_TABLE), at)
            yield Shown(inner, IN_A_STRING - {MisuseKind.BAD_CHOICE} if is_run else IN_ANY_TEXT)


def _in_sentences(text: Span, excused: frozenset[MisuseKind]) -> Iterator[Shown]:
    """The code and the marked text, but for what a sentence asks about, or calls old or absent."""
    for sentence in (as_read(text, Syntax.HTML) if "<code" in text.text else text).split(SENTENCE_END):
        for found in () if sentence.text.rstrip("\"'*").endswith("?") else MARKED_TEXT.finditer(sentence.text):
            if not (is_bygone(sentence.text, found) or sentence.text.startswith(">`_", found.end() - 2)):  # or a link
                span = sentence.group(found, found.lastindex or 0).strip().replaced(SHEBANG)
                yield Shown(span, excused if found["code"] else IN_ANY_TEXT)


def _graded(shown: Shown, owners: Owners, is_typed: bool) -> Iterator[Shown]:
    """The text, unless it holds no command of the tool, or reads as a sentence."""
    commands = find_commands(shown.span.text, owners.ours, roughly=True)
    if command := next((each for each in commands if each.arguments or each.variables), None):
        words = list(takewhile(lambda word: not FLAG.match(word.text), command.arguments))
        plain = [word.text for word in words if word.first_quote is None]
        is_marked = command.launchers or len(words) < len(command.arguments)
        if is_typed or not any(word in PROSE_WORDS or SENTENCE_MARK.fullmatch(word) for word in plain):
            yield shown._replace(excused=IN_A_STRING) if is_marked and shown.excused == IN_ANY_TEXT else shown


def broken_joint(command: Span, text: str) -> tuple[Span, str] | None:
    """Where a shell would end a command of `text` that is meant to go on, and why."""
    if after := AFTER_A_BACKSLASH.search(text, command.start, command.end):
        return Span.at("\\", after.start()), "Something follows this backslash, so the command ends here."
    margin = command.start - text.rfind("\n", 0, command.start) - 1
    below = OPTIONS_BELOW.match(text, command.end)
    if below and len(below[1]) > margin and "[" not in command.text:  # a synopsis needs none
        return command[-1:], "The next line goes on with options, but this one ends with no backslash."
    return None
