"""A help text or a printed man page, cut into usage lines and entries under their titles."""

import re
from dataclasses import dataclass, field
from functools import cached_property

DECORATION = re.compile(r".\x08|\x1b\[[\d;]*[mK]|\x1b\]8;[^\x1b\x07]{0,2000}(?:\x1b\\|\x07)")  # bold, colour, links
TYPESET = str.maketrans(
    {"‐": "-", "−": "-", "⟨": "<", "⟩": ">", "…": "...", "\xa0": " ", "\ufeff": "", "\r": ""}
    | dict.fromkeys("│┃╰╯─", " ")
)
BOX_TITLE = re.compile(r"^ ?╭─+ ([^─\n]+) ─.*", re.MULTILINE)  # "╭─ Options ───╮"
BOX_STAR = re.compile(r"^(│ )\*(?=  )", re.MULTILINE)  # marks a required entry, whose description says so too
MAN_HEADER = re.compile(r"\s*\S+\(\d\w*\) .*\S+\(\d\w*\)\s*\n|\s*NAME\n")  # "LS(1)   User Commands   LS(1)"
USAGE = re.compile(r"(?:usage|synopsis)(?: of \S+)?(?::\s*|$)|usage (?=\S+ [\[<])", re.IGNORECASE)  # "Usage: x"
BARE_USAGE = re.compile(r"[a-z][\w:-]*(?: [a-z][\w:-]*){0,3} [<\[].*[\]>.]")  # "kiln add <name>"
ANOTHER_FORM = re.compile(r"(?:or:?|\$)\s+")  # "or:  cp [OPTION]... -t DIR", "$ kiln fire"
# "Global options:", "FLAGS", "Scan Flags", "Basic Commands (Beginner):"
TITLE = re.compile(r"[A-Za-z][^:]{0,90}:|[A-Z][A-Z /&-]{2,40}|(?:[A-Z][\w ,/&-]{0,40} )?(?i:flags|options|commands)")
STARTS_AN_OPTION = re.compile(r"--?[\w?#@\[<.]|\+\w+, -")  # -v, --out, "+s, --no-sort"
LONG_INSET = 4  # "    --long" lines up with the "--long" of "-s, --long"
LONGEST_LINE = 20_000  # characters; a usage line with 300 options takes 8,000


@dataclass
class HelpEntry:
    """A line that starts a list item or a paragraph, and the deeper lines that follow it."""

    title: str
    indent: int
    line: str
    below: list[str] = field(default_factory=list)
    below_indent: int | None = None

    @property
    def is_option(self) -> bool:
        return bool(STARTS_AN_OPTION.match(self.line))

    @cached_property
    def _column(self) -> re.Match[str] | None:
        """The gap before a description on the first line."""
        return re.search(r"\S  ++(?=[^\s-])", self.line)

    def goes_on_with(self, indent: int, text: str) -> bool:
        if indent <= self.indent:
            return False
        column = self._column
        if not STARTS_AN_OPTION.match(text):
            if column and "  " in text and not self.is_option and indent < self.indent + column.start():
                return False  # "    add" lines up with the "install" of " i, install"
            return bool(self.indent or self.is_option) and not self.line.startswith("{") and not self._is_a_label
        if not self.is_option:  # options may be listed under a paragraph or a command
            return indent == self.below_indent and "  " not in text and self.line[0] in "<["
        described_at = self.below_indent or (self.indent + column.end() if column else self.indent + LONG_INSET + 2)
        return indent >= described_at and indent > self.indent + (LONG_INSET if self.line[1] != "-" else 2)

    @cached_property
    def _is_a_label(self) -> bool:
        """Whether the line heads a list of its own: "COMMAND", "Build:"."""
        return not self.is_option and bool(re.fullmatch(r"[A-Z][\w ]*:?|<?(?:sub)?command>?", self.line))


@dataclass
class Layout:
    text: str
    is_man_page: bool
    usage_lines: list[str] = field(default_factory=list)
    entries: list[HelpEntry] = field(default_factory=list)


def read_layout(text: str, names: set[str]) -> Layout:
    """Cut a help text into its usage lines and entries.

    `names` are the words with which a usage line may start: the program's and the subcommand's.
    """
    text = BOX_TITLE.sub(r"\1:", BOX_STAR.sub(r"\1 ", DECORATION.sub("", text))).translate(TYPESET)
    layout = Layout(text, bool(MAN_HEADER.match(text[:400])))
    lines = [line[:LONGEST_LINE].replace("\t", " \t").expandtabs().rstrip() for line in text.split("\n")]
    title, at, entry = "", 0, None
    while at < len(lines):
        line = lines[at].lstrip()
        indent = len(lines[at]) - len(line)
        label = USAGE.match(line) if indent <= LONG_INSET else None
        if label or (at < len(names) + 1 and not layout.usage_lines and _is_bare_usage(line, names)):
            at, entry = _take_usage(lines, at, label.end() if label else 0, names, layout), None
            continue
        if entry and line and entry.goes_on_with(indent, line):
            entry.below_indent = entry.below_indent or indent
            entry.below.append(line)
        elif indent <= 2 and "  " not in line and TITLE.fullmatch(line) and not (indent and line[0].islower()):
            title, entry = title if indent and "command" in title else line.rstrip(":").lower(), None
        elif line:
            layout.entries.append(entry := HelpEntry(title, indent, line))
        at += 1
    return layout


def _is_bare_usage(line: str, names: set[str]) -> bool:
    """Whether the line is a usage line with no label: "kiln add <name>"."""
    words = line.split()
    return bool(words) and words[0] in names and (names >= set(words) or bool(BARE_USAGE.fullmatch(line)))


def _take_usage(lines: list[str], at: int, skip: int, names: set[str], layout: Layout) -> int:
    """Adds the usage lines that start `skip` characters into line `at`. Returns the line after them."""
    forms: list[list[str]] = []
    first = lines[at].lstrip()[skip:]
    margin, after_blank = len(lines[at]) - len(lines[at].lstrip()), False
    if first:
        forms.append([ANOTHER_FORM.sub("", first, count=1) if ANOTHER_FORM.match(first) else first])
    while (at := at + 1) < len(lines):
        line = lines[at].lstrip()
        indent = len(lines[at]) - len(line)
        line = line[another.end() :] if (another := ANOTHER_FORM.match(line)) else line
        word = line.partition(" ")[0]
        starts = word in names or (bool(forms) and word == forms[0][0].partition(" ")[0])
        if not line:
            after_blank = bool(forms)
            continue
        if starts and (indent > margin or not after_blank) and (indent or not re.search(r"\w\.$| is ", line)):
            forms.append([line])
        elif after_blank or indent <= margin or re.match(r"-\S.*\S  |-\S+$" if not forms else r"-\S.*\S   ", line):
            break
        elif forms:
            forms[-1].append(line)
        elif line[0] == "-" or TITLE.fullmatch(line):
            break
        else:
            forms.append([line])
        after_blank = False
    layout.usage_lines += [_unwrapped(form, layout.is_man_page) for form in forms]
    return at


def _unwrapped(lines: list[str], is_man_page: bool) -> str:
    """One usage line, without a description beside or below it."""
    text = ""
    for line in lines:
        if len(text) > LONGEST_LINE or (text and re.match(r"[A-Z][a-z]+ [a-z]", line)):
            break
        is_cut_in_a_word = re.search(r"\|[\w-]*$", text[-40:]) and re.match(r"[\w-]*[|\]]", line)
        text += line if is_cut_in_a_word else f" {line}"
    return " ".join((text if is_man_page else re.split(r"(?<=\S)  +(?=[A-Z#][a-z ]|[a-z]+ [a-z])", text)[0]).split())
