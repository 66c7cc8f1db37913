"""The files that `lint` reads in a folder, each read into rows that know their place."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from pipeline.bind.row import Row, titles_of
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.linting.pasted_help import HelpCopy, copies_in
from pipeline.linting.shown_commands import IN_A_SENTENCE, IN_A_STRING, IN_ANY_TEXT, shown_in
from pipeline.model.lint_report import LintReport
from pipeline.read.formats.markdown_page import FRONT_MATTER
from pipeline.sheets.blocks import SheetBlock, SheetShape
from pipeline.sheets.chapters import SectionSpans, SheetBody, read_body
from pipeline.sheets.form import Setting
from pipeline.sheets.json_sheet import CHARACTER, JsonSheet
from pipeline.sheets.program import Owners
from pipeline.sheets.spans import Lines, Span
from pipeline.usage.misuse import MisuseKind
from pipeline.usage.notation import COMMENT_OR_BLANK
from pipeline.workspace.matches import files_below, is_many, matcher

# By the end of its path, the language of a file that is one listing. Documents have none.
LANGUAGES = {
    "": re.compile(r"\.(?:md[xc]?|markdown|rst|txt|adoc|html?)$", re.IGNORECASE),
    "yaml": re.compile(r"\.ya?ml$"),
    "toml": re.compile(r"\.(?:toml|ini|cfg)$"),
    "json": re.compile(r"(?:(?:^|/)(?:package|composer|deno)|(?:^|/)\.\w[^/]*(?:/[^/]+)?)\.json$"),  # ".vscode/a.json"
    "sh": re.compile(
        r"(?:\.(?:(?:ba|z)?sh|ps1|cheat|mk|just)|(?:make|just|proc)file|(?:docker|container)file(?:\.[\w-]+)?)$"
        r"|(?:^|/)(?:bin|scripts?|\.?ci|\.husky|\.githooks)/[^./]+$",
        re.IGNORECASE,
    ),
}
# Documents about the past or the future, whose commands need not work today: CHANGELOG.md, blog/2.0.md, rfcs/7.md
OF_THE_PAST = re.compile(
    r"(?:^|/)(?:(?:\.?change(?:log|set)s?|release[-_]?notes|blog|upgrading|migrat(?:ion|ing)|roadmap)[./_-]"
    r"|(?:changes|history|news|releases?|design|rfcs?|proposals|adrs?)/)",
    re.IGNORECASE,
)
MAY_BE_A_LOG = re.compile(r"(?:^|/)(?:changes?|history|news|releases?)\.", re.IGNORECASE)  # if it has RELEASE
RELEASE = re.compile(r"^\W*(?:\w+ )?\W?v?\d+[.-]\d", re.MULTILINE)  # "## 2.0.1", "Version 2.0"
OF_COMMANDS = re.compile(r"(?:^|/)(?:(?:sub)?commands?|cli|cmd)/(?!changelog)", re.IGNORECASE)  # "commands/news/a.md"
FLAG_ROW = r"^\W{0,6}--[a-z]"  # "| `--cone` |"
SHELL_SCRIPT = re.compile(r"\ufeff?(?!#!(?!.*sh\b))")  # starts with no other language's "#!"
LONG_FLAG_ROW = re.compile(r"(?:-\w\W+(?:\S+ )?)?--?\w\w")  # "--out", "-o, --out"; "-c a.txt" may be anyone's
TITLE_WORDS = r"((?: (?!(?:sub)?commands?|options|flags|reference|usage|cli\b)[a-z][\w:-]*)*)"  # " fire" in a heading
GLOBAL = re.compile(r"\bglobal (?:\w+ )?(?:flags|options)$", re.IGNORECASE)  # a heading
ODD_PROMPT = re.compile(r"^(?:>>>?|[λ»›▶]|[A-Za-z(\[][\w.:~/()\[\]-]{0,60}[$%>❯])(?= )")  # ">>> ", "λ ", "pots$ "
HEADING = re.compile(r"[#=]+ | *<h\d")  # "## Flags", "== Flags", "<h2>"
UNDERLINE = re.compile(r"\r?\n([*=~^#+-])\1{3}")  # of a title in plain text
PRE = re.compile(r"<pre[\s>](?:(?!<pre[\s>]).)*?</pre>", re.DOTALL)
# A table that is drawn, so that its columns must stay in line: from "+---+---+" or "====  ====" to its last rule
DRAWN_TABLE = re.compile(r"(?m)^ *\+[-=+]+\+[ \r]*\n(?: *[|+].*\n?)+|^ *=+ +=(?s:.*?)(?:==[ \r]*\n[ \r]*\n|\Z)")


def language_of(path: str) -> str | None:
    return next((language for language, ending in LANGUAGES.items() if ending.search(path)), None)


def texts_in(
    path: str, exclude: Sequence[str], programs: Sequence[str], report: LintReport
) -> Iterator[tuple[str, str]]:
    """The name and text of a file, or of each file in a folder or a glob that could call one of the programs."""
    is_named, start = not is_many(Path(), path), Path(path).as_posix()
    names = [start] if is_named else files_below(path, lambda name: language_of(name) is not None)
    own = "|".join(re.escape(program).replace(r"\-", "[-_]") for program in programs)
    calling, describing = (re.compile(each, re.IGNORECASE | re.MULTILINE) for each in (own, f"{own}|{FLAG_ROW}"))
    globs = [matcher(f"**/{each.removeprefix('./').strip('/')}{{,/**}}", hidden=True) for each in exclude]
    for name in names:
        language, inner = language_of(name), name.removeprefix(f"{start}/")
        try:
            why = "excluded" if any(fits(name.rpartition("../")[2].lstrip("/")) for fits in globs) else None
            text = "" if why else read_text(Path(name), name)
        except DocfreshError:
            if is_named:
                raise
            why = "unreadable, too large or not UTF-8"
        if not (why or is_named or ((calling if language else describing).search(text) and SHELL_SCRIPT.match(text))):
            continue
        if why or (not (is_named or language) and _is_of_the_past(inner, text)):
            report.skipped.setdefault(why or "about the past or the future", []).append(name)
        else:
            yield name, text


def _is_of_the_past(path: str, text: str) -> bool:
    is_a_log = MAY_BE_A_LOG.search(path) and RELEASE.search(text)
    return bool(is_a_log or OF_THE_PAST.search(path)) and not OF_COMMANDS.search(path)


class PlacedRow(NamedTuple):
    row: Row
    span: Span  # its cmd
    line: Span  # the same; a row of bare flags has their command in front, which takes no room in the file
    excused: frozenset[MisuseKind] = frozenset()
    block: int = 0  # the same for the flags of one table or list; 0 if it is beyond doubt whose they are
    output: str = ""  # what is shown below it
    admits: bool = False  # its section says that something is deprecated
    copy: HelpCopy | None = None
    is_listed: bool = False  # an entry of such a copy


class Document(Lines):
    def __init__(self, label: str, text: str, programs: Sequence[str]) -> None:
        super().__init__(text)
        self.label, setting = label, Setting(label, programs=tuple(programs))
        self.pres = [range(*found.span()) for found in PRE.finditer(text)]
        if language_of(label) is None and label.lower().endswith(".json"):
            rows = _rows_of_json(text, setting)
        else:
            body = body_of(text, setting)
            rows = (row for chapter in body.chapters for row in _rows_of(chapter, self, body.owners))
        self.rows = sorted(rows, key=lambda each: each.span.start)

    @property
    def lines_to_follow(self) -> list[str]:
        """The lines whose subcommands the file uses. Mere text does not, nor the list in a copy of help."""
        return [each.line.text for each in self.rows if each.excused != IN_ANY_TEXT and not each.is_listed]

    @property
    def outline(self) -> list[bool]:
        """What no edit may change: for each row outside the copies of help, whether it is one of those."""
        copies = [range(each.span.start, each.span.end) for each in self.rows if each.copy]
        return [bool(row.copy) for row in self.rows if row.copy or not any(row.span.start in copy for copy in copies)]

    @cached_property
    def drawn_tables(self) -> list[range]:
        return [range(*found.span()) for found in DRAWN_TABLE.finditer(self.text)]

    def indented(self, block: SheetBlock) -> list[Span]:
        """A block's lines, each with spaces for all that stands before it, and with "$" for an unusual prompt."""
        opening = next((line.text for line in block.lines if not COMMENT_OR_BLANK.match(line.text)), "")
        lines = [
            line.replaced(ODD_PROMPT, lambda _: "$") if ODD_PROMPT.match(opening) else line for line in block.lines
        ]
        widths = ((line, self.place(line.start)[1] - 1 if line else 0) for line in lines)
        return [Span.joined([Span.at(" " * n, line.start - n), line], "") if n else line for line, n in widths]

    def as_written_at(self, span: Span, text: str) -> str:
        """Lines to put in the place of a span, with the indent and the line ends that the file has there."""
        margin = self.text[self.start_of(span.start) : span.start]
        first, *rest = text.split("\n")
        return self.newline.join([first, *((margin + each).rstrip() for each in rest)])

    def is_in_a_title(self, offset: int) -> bool:
        """Whether this lies in a heading, on whose exact words its links and its underline depend."""
        return bool(HEADING.match(self.text, self.start_of(offset)) or UNDERLINE.match(self.text, self.end_of(offset)))


def body_of(text: str, setting: Setting) -> SheetBody:
    language = language_of(setting.label) or ""
    matter = None if language else FRONT_MATTER.match(text)
    return read_body(text, setting, matter.end() if matter else int(text.startswith("\ufeff")), [], language)


def _rows_of(chapter: SectionSpans, document: Document, owners: Owners) -> Iterator[PlacedRow]:
    text, taken = document.text, set[int]()
    titles = [block.text.text for block in chapter.titles if not block.is_exempt]
    admits = any("deprecat" in block.text.text.lower() for block in (*chapter.titles, *chapter.blocks[:3]))
    descs = {each.cmd.start: each.desc.text for each in chapter.entries if not each.block.is_a_file}

    def is_free(span: Span, end: int = 0) -> bool:
        was_free = taken.isdisjoint(span.starts)
        taken.update(range(span.start, max(span.end, end)) if was_free else ())
        return was_free

    spellings = [each for name in owners.ours for each in (name, name.replace("-", "_"), name.upper())]
    blocks = [block for block in chapter.blocks if any(each in block.text.text for each in spellings)]
    for block in (each for each in blocks if each.shape is SheetShape.LISTING and not each.is_a_file):
        for copy in copies_in(document.indented(block), owners.ours):
            yield from (row for row in _rows_of_copy(copy) if row.copy or is_free(row.span))
    for entry in chapter.entries:
        is_a_line = entry.block.shape is SheetShape.LISTING and owners.is_ours(entry.cmd.text)
        if not is_a_line and is_free(entry.cmd):
            row = Row(entry.name, entry.desc.text, titles=titles_of(*titles), is_prose=bool(entry.names))
            block_id = id(entry.block if entry.block.shape is SheetShape.TABLE else chapter)
            excused = IN_A_SENTENCE if entry.block.shape is not SheetShape.PARAGRAPH else frozenset()
            yield _placed(row, entry.cmd, titles, owners.ours, block_id, excused)._replace(admits=admits)
    above = {block: before.text.text for before, block in pairwise(chapter.blocks)}
    for block in (each for each in blocks if each.shape is not SheetShape.COMMENT and not each.is_exempt):
        is_pre = any(block.text.end - 1 in pre or block.text.start in pre for pre in document.pres)
        for span, excused, end in shown_in(block, document.indented(block), above.get(block, ""), is_pre, owners):
            if is_free(span, end):
                row = Row(span.text, descs.get(span.start, ""))
                excused = IN_ANY_TEXT if not (end or block.mark) and UNDERLINE.match(text, span.end) else excused
                yield PlacedRow(row, span, span, excused, output=text[span.end : end], admits=admits)


def _placed(
    row: Row, span: Span, titles: Sequence[str], programs: Sequence[str], block: int, excused: frozenset[MisuseKind]
) -> PlacedRow:
    """A row of a table or a list. Bare flags belong to the command that their headings name last, or to the program."""
    if not LONG_FLAG_ROW.match(row.cmd):
        return PlacedRow(row, span, span, excused)
    pattern = rf"(?<![\w-])({'|'.join(map(re.escape, programs))})(?![\w-]){TITLE_WORDS}"
    named = [found[0] for title in titles for found in re.finditer(pattern, titles_of(title))]
    command = named[-1] if named else programs[0] if len(programs) == 1 else ""
    return PlacedRow(
        row, span, _after(command, span), IN_A_STRING, 0 if any(map(GLOBAL.search, titles[-1:])) else block
    )


def _after(command: str, span: Span) -> Span:
    return Span.joined([Span.written_as(command, span.start, span.start), span])


def _rows_of_copy(copy: HelpCopy) -> Iterator[PlacedRow]:
    command, whole = " ".join(copy.command), Span.joined(copy.lines).strip()
    yield PlacedRow(Row(f"{command} --help", ""), whole, Span.written_as(command, whole.start, whole.start), copy=copy)
    for span, desc in copy.entries():
        row = Row(span.text, desc, titles=titles_of(command))
        yield PlacedRow(row, span, _after(command, span), IN_A_STRING, admits=True, is_listed=True)


def _rows_of_json(text: str, setting: Setting) -> Iterator[PlacedRow]:
    form = JsonSheet(text, setting)
    for (place, section, row), start in zip(form.sheet.rows(), form.cmd_starts, strict=True):
        written = islice(CHARACTER.finditer(text, start), len(row.cmd))
        span = Span(row.cmd, *zip(*(each.span() for each in written), strict=True))
        titles = [section.title or "", section.groups[place.group].title or ""]
        judged = Row(row.cmd, row.desc, titles=titles_of(*filter(None, titles)))
        yield _placed(judged, span, titles, setting.programs, id(section), frozenset())
