"""Within a line: from what is written to what a reader sees, and back. Links and emphasis stay as they are written."""

import html
import re
from enum import Enum, auto
from typing import NamedTuple

from pipeline.model.splices import Extent, between
from pipeline.patterns import regex
from pipeline.sheets.spans import Span

CODE = r"(?<!`)(?P<ticks>`++)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"  # `a`, `` a`b ``
CODE_SPAN = regex(rf"\\`|{CODE}")
_ENTITY = r"&#?\w{1,32};"  # &lt;, &#124;
_PUNCTUATION = r"[!-/:-@\[-_{-~]"  # all but the backtick, which unescaped would seem to open a code span
ESCAPE = regex(rf"(\\`|{CODE})|\\{_PUNCTUATION}|{_ENTITY}")  # \_ or &lt;, outside code
COMMENT = regex(rf"(\\.|{CODE})|<!--(?:(?!<!--).)*?-->|\{{/\*(?:(?!\{{/\*).)*?\*/\}}")  # <!-- a -->, {/* a */}
NAME_MARKUP = regex(rf"\\`|{CODE}|^\*\*|\*\*$|\*\*(?=`)|(?<=`)\*\*|</?(?:kbd|code)>")  # **`--a`**, <kbd>K</kbd>
# In a cell of an HTML table: a tag, an entity, or spacing to collapse. <dir> is a placeholder
HTML_MARKUP = regex(
    r"</?(?:a|b|i|p|em|br|tt|[ou]l|li|div|img|pre|kbd|var|su[bp]|code|samp|span|small|strong)(?:[\s/][^<>]*)?>|"
    rf"{_ENTITY}"
)
HTML_TAG_MEANS = {"code": "`", "tt": "`", "kbd": "`", "br": " ", "p": " ", "li": " "}
SPACING = regex(r"\s{2,}|[^\S ]")  # what HTML shows as one space: several, a tab or a line break
# What Markdown would take for markup: the start of <dir>, of &lt;, and of \_
SPECIAL = regex(rf"<(?=[A-Za-z/!?])(?!https?://|br>)|(?={_ENTITY})&|\\(?={_PUNCTUATION})")
# The same, and what MDX would take for code: "{name}", "<5"
SPECIAL_IN_MDX = regex(rf"<(?!\s)|[{{}}]|{SPECIAL.pattern}")
ELEMENT = regex(r"<(kbd|code)>[^<>]*(</)\1>|<br ?/>")  # <kbd>K</kbd>, which is meant as markup; no other tag is
PIPE, PIPE_OUTSIDE_CODE = regex(r"(\\\|)|\|"), regex(rf"(\\[|`]|{CODE})|\|")
ESCAPED_PIPE = regex(r"\\\|")
TABS = regex(r"\t+")
COMMENTED_OUT = regex(r"<!--(?!\s*docfresh:).*?(?:-->|$)", re.DOTALL)  # <!-- <tr>...</tr> -->
# <tr>...</tr>, with any comment after it. End tags are optional in HTML
HTML_ROW = regex(r"<tr\b.*?(?:</tr>(?: *<!--[^<>]*-->)?|(?<!\s)(?=\s*(?:<tr\b|</table>)))", re.DOTALL)
HTML_CELL = regex(r"<t[dh]\b[^<>]*>(.*?)(?=</t[dhr]>|<t[dh]\b|\Z)", re.DOTALL)  # '<td class="x">Hold it</td>'


class Syntax(Enum):
    VERBATIM = auto()  # a listing, or plain text
    MARKDOWN = auto()
    MDX = auto()
    HTML = auto()


def as_read(span: Span, syntax: Syntax) -> Span:
    """The text as a reader sees it: without comments, and with escapes and entities resolved.

    HTML's <code> becomes backticks.
    """
    if syntax is Syntax.HTML:
        return span.replaced(HTML_MARKUP, _html_meaning).replaced(SPACING, lambda _: " ").strip()
    span = without_comments(span)
    if syntax is Syntax.VERBATIM or not ("\\" in span.text or "&" in span.text):
        return span
    return span.replaced(ESCAPE, lambda written: written[1] if written[0] == "\\" else html.unescape(written))


def without_comments(span: Span) -> Span:
    return (span.replaced(COMMENT) if "<!--" in span.text or "{/*" in span.text else span).strip()


def _html_meaning(written: str) -> str:
    return html.unescape(written) if written[0] == "&" else HTML_TAG_MEANS.get(re.split(r"\W+", written)[1], "")


def as_typed(name: Span) -> Span:
    """A name or a command, without the markup around it."""
    parts, at = [], 0
    for found in NAME_MARKUP.finditer(name.text):
        whole = name.group(found)
        kept = Span.written_as("`", whole.start, whole.end) if found[0] == "\\`" else name.group(found, "code")
        parts += [name[at : found.start()], kept.strip() if len(found["ticks"] or "") > 1 else kept]
        at = found.end()
    return Span.joined([*parts, name[at:]], "")


def in_backticks(text: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"`{text}`" if ticks == "`" else f"{ticks} {text} {ticks}"


def code_in(text: str) -> set[int]:
    """The indexes of the characters that belong to code spans."""
    return {at for found in CODE_SPAN.finditer(text) if found["code"] for at in range(*found.span())}


def spelling(text: str, syntax: Syntax, in_table: bool = False) -> list[str]:
    """How to write each character of `text`, so that it is shown and read as that."""
    written = list(text)
    if syntax is Syntax.HTML:
        written = [html.escape(each, quote=False).replace("{", "&#123;").replace("}", "&#125;") for each in text]
        for found in CODE_SPAN.finditer(text):
            if found["ticks"] == "`":
                written[found.start()], written[found.end() - 1] = "<code>", "</code>"
        return written
    if syntax is not Syntax.VERBATIM:
        meant = code_in(text) | {at for found in ELEMENT.finditer(text) for at in (found.start(), found.start(2))}
        for found in (SPECIAL_IN_MDX if syntax is Syntax.MDX else SPECIAL).finditer(text):
            written[found.start()] = found[0] if found.start() in meant else f"\\{found[0]}"
    return ["\\|" if in_table and each == "|" else each for each in written]


class SheetCell(NamedTuple):
    text: Span  # as it is read
    room: Extent  # of all that is written in it, less its padding
    title: str = ""  # of its column


def is_rule(line: str) -> bool:
    """Whether this is the line under a table's head: "|---|---|"."""
    return "|" in line and "-" in line and not line.strip("|-: \t")


def html_rows(table: Span) -> list[Span]:
    table = table.replaced(COMMENTED_OUT)
    return [table.group(found) for found in HTML_ROW.finditer(table.text)]


def cells_of(line: Span, syntax: Syntax = Syntax.VERBATIM, width: int = 0) -> list[SheetCell]:
    """The cells of one row of a table.

    The parser's own will not do: it cuts `a|b` in two inside backticks, and drops the cells that are then too many.
    `width` is the table's usual number of cells, which tells a lone backtick from one that opens a code span.
    """
    if syntax is Syntax.HTML:
        return [_cell(line, *found.span(1), syntax) for found in HTML_CELL.finditer(line.text)]
    stretches = _stretches(line.text, PIPE_OUTSIDE_CODE)
    if len(stretches) < width == len(plain := _stretches(line.text, PIPE)):
        is_spaced = all(line.text[end - 1] == " " for _, end in plain[:-1])
        stretches = plain if is_spaced or line.text.count("`") % 2 else stretches
    return [_cell(line, start, end, syntax) for start, end in stretches]


def _stretches(line: str, pipe: re.Pattern[str]) -> list[Extent]:
    found = between(pipe, line)
    if len(found) == 1:
        return between(TABS, line)
    return found[line.startswith("|") : len(found) - (found[-1][0] == len(line))]


def _cell(line: Span, start: int, end: int, syntax: Syntax) -> SheetCell:
    if not (written := line[start:end].strip()):
        at = line.ends[start - (end - start < 2)] if start else line.start
        return SheetCell(written, (at, at))
    text = written if syntax is Syntax.HTML else written.replaced(ESCAPED_PIPE, lambda _: "|")
    return SheetCell(as_read(text, syntax), (written.start, written.end))
