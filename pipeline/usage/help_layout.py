"""A help text or a printed man page, cut into titles, usage lines and entries.

This is the one parse of help. Both its Usage and its page follow from it.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile

from pipeline.patterns import regex

# ESC[1m and ESC]8;;url BEL, and the "x<backspace>" with which man pages embolden
TERMINAL_CODES = regex(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|.\x08")
TYPESET = str.maketrans(
    {"‐": "-", "−": "-", "⟨": "<", "⟩": ">", "…": "...", "\xa0": " ", "\ufeff": "", "\r": ""}
    | dict.fromkeys("│┃╰╯─", " ")
)
BOX_TITLE = regex(r"^ ?╭─+ ([^─\n]+) ─.*", re.MULTILINE)  # "╭─ Options ───╮"
BOX_STAR = regex(r"^(│ )\*(?=  )", re.MULTILINE)  # marks a required entry, whose description says so too
MAN_HEADER = regex(r"\s*\S+\(\d\w*\) .*\S+\(\d\w*\)\s*\n|\s*NAME\n")  # "LS(1)   User Commands   LS(1)"
USAGE = regex(r"(?:usage|synopsis)(?: of (\S+?))?(?::\s*|$)|usage (?=\S+ [\[<])", re.IGNORECASE)  # "Usage: x"
# A first line that is a usage line with no label: "kiln add <name>", or "kiln add" if there is no other
BARE_USAGE = regex(r"[a-z][\w-]*(?: [a-z][\w:-]*){0,3}( [<\[].*[\]>.])?")
# "kiln shelf add" in "/usr/bin/kiln.exe shelf add [flags] NAME"
COMMAND = regex(
    r"(?:python[\d.]* -m )?(?:\S*[/\\])?([A-Za-z][\w.+-]*?)(?:\.exe)?"
    r"((?: (?!(?:sub)?command\b|options?\b)[a-z][a-z0-9-]*)*)(?=[\s:|\[]|$)"
)
ANOTHER_FORM = regex(r"(?:or:?|\$)\s+")  # "or:  cp [OPTION]... -t DIR", "$ kiln fire"
# "Global options:", "FLAGS", "Scan Flags", "Basic Commands (Beginner):"
TITLE = regex(r"[A-Za-z][^:]{0,70}:|[A-Z][A-Z /&-]{2,40}|(?:[A-Z][\w ,/&-]{0,40} )?(?i:flags|options|commands)")
STARTS_AN_OPTION = regex(r"--?[\w?#@\[<.]|\+\w+, -")  # -v, --out, "+s, --no-sort"
LONG_INSET = 4  # "    --long" lines up with the "--long" of "-s, --long"
WRAPPED = 40  # characters; a shorter line did not end for want of room
LONGEST_LINE = 20_000  # characters; a usage line with 300 options takes 8,000


@dataclass
class HelpEntry:
    """A line that starts a list item, a paragraph or a usage line, and the deeper lines that follow it."""

    number: int  # of its line, from 1
    title: str
    indent: int
    line: str
    is_option: bool = False
    below: dict[int, str] = field(default_factory=dict)  # by number
    below_indent: int | None = None

    @property
    def whole(self) -> str:
        return " ".join([self.line, *self.below.values()])

    @cached_property
    def _column(self) -> re.Match[str] | None:
        """The gap before a description on the first line."""
        return re.search(r"\S  ++(?=[^\s-])", self.line)

    def goes_on_with(self, indent: int, text: str) -> bool:
        if next(reversed(self.below.values()), self.line).endswith(" \\"):  # a sample's line is continued
            return True
        if indent <= self.indent:
            return text.startswith("[-") and self.line.startswith("[-")
        column = self._column
        if not STARTS_AN_OPTION.match(text):
            if column and "  " in text and not self.is_option and indent < self.indent + column.start():
                return False  # "    add" lines up with the "install" of " i, install"
            return (
                bool(self.indent or self.is_option or column) and not self.line.startswith("{") and not self._is_a_label
            )
        if not self.is_option:  # options may be listed under a paragraph or a command
            return indent == self.below_indent and "  " not in text and self.line[0] in "<["
        described_at = self.below_indent or (self.indent + column.end() if column else self.indent + LONG_INSET + 2)
        return indent >= described_at and indent > self.indent + (LONG_INSET if self.line[1] != "-" else 2)

    def wraps_to(self, number: int, text: str) -> bool:
        """Whether this is a full line of prose, whose sentence goes on in that line."""
        is_prose = not self.is_option and len(self.line) > WRAPPED and "  " not in self.line + text
        return is_prose and number == self.number + 1 and self.line[-1] not in ".:"

    @cached_property
    def _is_a_label(self) -> bool:
        """Whether the line heads a list of its own: "COMMAND", "Build:"."""
        return not self.is_option and bool(re.fullmatch(r"[A-Z]\w*(?: \w+)*:?|<?(?:sub)?command>?", self.line))


@dataclass
class Layout:
    text: str
    is_man_page: bool
    name: str = ""  # in "Usage of kiln:"
    titles: dict[int, str] = field(default_factory=dict)  # by number, with their indents
    usages: list[HelpEntry] = field(default_factory=list)
    entries: list[HelpEntry] = field(default_factory=list)

    @cached_property
    def usage_lines(self) -> list[str]:
        return [_unwrapped([usage.line, *usage.below.values()], self.is_man_page) for usage in self.usages]

    @cached_property
    def command(self) -> tuple[str, ...]:
        """The words with which all the usage lines of its program start."""
        lines = [usage.line for usage in self.usages] or [self.name]
        shown = [(found[1] + found[2]).split() for line in lines if (found := COMMAND.match(line))]
        columns = zip(*(words for words in shown if words[0] == shown[0][0]), strict=False)
        return tuple(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))


@lru_cache(maxsize=256)
def read_layout(text: str) -> Layout:
    text = BOX_TITLE.sub(r"\1:", BOX_STAR.sub(r"\1 ", TERMINAL_CODES.sub("", text))).translate(TYPESET)
    layout = Layout(text, bool(MAN_HEADER.match(text[:400])))
    lines = [line.replace("\t", " \t").expandtabs().rstrip() for line in text.split("\n")]
    title, margin, at, entry = "", 0, 0, None
    while at < len(lines):
        line = lines[at].lstrip()
        indent = len(lines[at]) - len(line)
        label = USAGE.match(line) if indent <= LONG_INSET else None
        bare = None if layout.entries or layout.usages or title else BARE_USAGE.fullmatch(line)
        if label or (bare and (bare[1] or not any(USAGE.match(each.lstrip()) for each in lines))):
            layout.name = layout.name or (label and label[1]) or ""
            at, entry = _take_usage(lines, at, label.end() if label else 0, layout), None
            continue
        at += 1
        if entry and line and entry.goes_on_with(indent, line):
            entry.below_indent = entry.below_indent or indent
            entry.below[at] = line
        elif indent <= 2 and "  " not in line and TITLE.fullmatch(line) and not (indent and line[0].islower()):
            title, entry = title if indent and "command" in title else line.rstrip(":").lower(), None
            layout.titles[at], margin = lines[at - 1], indent
        elif line:
            title = "" if indent == margin > 0 and "example" in title else title  # the prose goes on after its sample
            is_option = STARTS_AN_OPTION.match(line) and not (entry and entry.wraps_to(at, line))
            layout.entries.append(entry := HelpEntry(at, title, indent, line, bool(is_option)))
    return layout


def _take_usage(lines: list[str], at: int, skip: int, layout: Layout) -> int:
    """Adds the usage lines that start `skip` characters into line `at`. Returns the line after them."""
    first = lines[at].lstrip()[skip:].removeprefix("$ ")
    forms = [HelpEntry(at + 1, "", 0, first)] if first else []
    margin, after_blank = len(lines[at]) - len(lines[at].lstrip()), False
    while (at := at + 1) < len(lines):
        line = lines[at].lstrip()
        indent = len(lines[at]) - len(line)
        line = line[another.end() :] if (another := ANOTHER_FORM.match(line)) else line
        if not line:
            after_blank = bool(forms)
            continue
        starts = line.split()[0] == forms[0].line.split()[0] if forms else line[0].islower() and line[-1] != ":"
        if starts and (indent > margin or not after_blank) and (indent or not re.search(r"\w\.$| is |: error", line)):
            forms.append(HelpEntry(at + 1, "", indent, line))
        elif after_blank or indent <= margin or re.match(r"-\S.*\S   " if forms and indent > 2 else "-", line):
            break
        elif forms:
            forms[-1].below[at + 1] = line
        elif TITLE.fullmatch(line):
            break
        else:
            forms.append(HelpEntry(at + 1, "", indent, line))
        after_blank = False
    layout.usages += forms
    return at


def _unwrapped(lines: list[str], is_man_page: bool) -> str:
    """One usage line, without a description beside or below it."""
    text = ""
    for line in lines:
        if len(text) > LONGEST_LINE or (text and re.match(r"[A-Z][a-z]+ [a-z]", line)):
            break
        is_cut_in_a_word = re.search(r"\|[\w-]*$", text[-40:]) and re.match(r"[\w-]*[|\]]", line)
        text += line if is_cut_in_a_word else f" {line[:LONGEST_LINE]}"
    return " ".join((text if is_man_page else re.split(r"(?<=\S)  +(?=[A-Z#][a-z ]|[a-z]+ [a-z])", text)[0]).split())
