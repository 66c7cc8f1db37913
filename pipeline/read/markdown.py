"""Markdown (GFM, MDX, MkDocs) to blocks, by way of HTML, so that both formats read alike."""

import html
import re
from collections.abc import Iterator

import comrak

from pipeline import limits
from pipeline.read.blocks import TOO_DEEP, TOO_MANY, Block, OverLimit
from pipeline.read.html import number_tags, parse, read_tree

# --- title: x --- at the top of the file
FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?:[\w\"'#].*\n(?:.*\n){0,200}?)?\1[ \t]*(?:\n|\Z)")
FRONT_MATTER_TITLE = re.compile(r"^title *[:=] *[\"']?([^\n\"']+)", re.MULTILINE)
FENCE = re.compile(r"(?:(?:[-*+>]|\d{1,9}[.)]) +){0,5}(`{3,}(?!.*`)|~{3,})")  # ```sh, also after a bullet
# <Tab title="CLI">, </Note>, <Card />; a placeholder such as <FILE> has no lower-case letter
COMPONENT = re.compile(r"<(/?)([A-Z][a-z][\w.]*+|details|div|section)\b((?:=>|[^<>])*+)>")
COMPONENT_START = re.compile(r"<[A-Z][a-z][\w.]*+(?:\s[^<>]*)?$")  # its attributes run on to later lines
ATTRIBUTE = re.compile(r"\b(title|label|name|path|query|body|default)=\{?[\"']([^\"']*)")
# !!! note "Title", === "Tab": what follows is indented, but is no code
CALLOUT = re.compile(r"(!!!|\?\?\?\+?|===) +(?:[\w-]+ *)?(?:\"([^\"]*)\")?$")
# import X from "y", ::: tip, {/* comment */}, {% include %}
DIRECTIVE = re.compile(r"(?:import [^\n]{1,300} from ['\"]|export const |:::|\{/\*|\{%)")
ALERT = re.compile(r"> ?\[![A-Z]+\]")  # GitHub's "> [!NOTE]"
HEADING_ID = re.compile(r"\{:? ?#[\w-]+ ?\}$")  # ## Flags {#flags}
CODE_SPAN = re.compile(r"(`[^`]*`)")
UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")
# The "<" of anything that is no ordinary markup: the placeholder in "--out <dir>" must stay text
NOT_MARKUP = re.compile(
    r"<(?![!]--|/?(?:a|b|i|u|p|em|br|hr|h[1-6]|d[dlt]|[ou]l|li|t[dhrt]|img|div|pre|del|kbd|su[bp]|code|span|samp|"
    r"table|thead|tbody|small|strong|summary|details|blockquote|doc-tab)[\s>/])"
)
SCRIPT_START = re.compile(r"<(script|style)(?:\s[^<>]*)?>")
DEEP_START = re.compile(
    rf"^[ \t]*+(?:(?:>|[-*+] |\d{{1,9}}[.)] )[ \t]*+){{{limits.PAGE_NESTING}}}", re.MULTILINE
)  # "> > > "

EXTENSIONS, RENDERING = comrak.ExtensionOptions(), comrak.RenderOptions()
EXTENSIONS.table = EXTENSIONS.strikethrough = RENDERING.sourcepos = RENDERING.unsafe_ = True


def read_markdown(text: str) -> list[Block]:
    _require_within_limits(text)
    plain = "\n".join(_plain_lines(_without_front_matter(text)))
    rendered = comrak.render_markdown(plain, extension_options=EXTENSIONS, render_options=RENDERING)
    body = parse(NOT_MARKUP.sub("&lt;", rendered)).body
    return read_tree(body, set()) if body else []


def _require_within_limits(text: str) -> None:
    """Checked before rendering, which can make a hundred bytes of one."""
    # Every row of a table is padded to its widest.
    tables = (chunk.split("\n") for chunk in text.split("\n\n") if "|" in chunk)
    cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in tables)
    if cells + sum(map(text.count, "*`[>\n")) + text.count("- ") + text.count(" _") > limits.PAGE_ELEMENTS:
        raise OverLimit(TOO_MANY)
    if DEEP_START.search(text):
        raise OverLimit(TOO_DEEP)


def _without_front_matter(text: str) -> str:
    if not (matter := FRONT_MATTER.match(text)):
        return text
    title = FRONT_MATTER_TITLE.search(matter[0])
    before = matter[0].count("\n", 0, title.start()) if title else 0
    heading = f"# {title[1]}" if title else ""
    return "\n" * before + heading + "\n" * (matter[0].count("\n") - before) + text[matter.end() :]


def _plain_lines(text: str) -> Iterator[str]:
    """The text as plain GFM, line for line, so that line numbers hold."""
    wrappers = _Wrappers()
    fence = skip_until = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.expandtabs(4)
        bare = line.strip()
        if skip_until:
            skip_until = "" if skip_until in bare else skip_until
            yield ""
        elif fence:
            fence = "" if bare.lstrip("> ").startswith(fence) and not bare.strip("> " + fence[0]) else fence
            yield wrappers.dedent(line, in_code=True)
        elif not bare:
            yield ""
        elif opening := FENCE.match(bare):
            fence = opening[1]
            yield wrappers.dedent(line)
        elif script := SCRIPT_START.match(bare):
            skip_until = "" if f"</{script[1]}>" in bare else f"</{script[1]}>"
            yield ""
        elif COMPONENT_START.match(bare):
            skip_until = ">"
            wrappers.enter(line)
            yield ""
        else:
            yield _plain_line(line, bare, number, wrappers)


def _plain_line(line: str, bare: str, number: int, wrappers: "_Wrappers") -> str:
    tag = COMPONENT.fullmatch(bare)
    callout = CALLOUT.match(bare)
    if tag or callout:
        indent = " " * _indent(wrappers.dedent(line))
        if callout or (tag and not tag[1] and not tag[3].endswith("/")):
            wrappers.enter(line)
        return indent + _stand_in(tag, number) if tag else ""
    if DIRECTIVE.match(bare) or ALERT.fullmatch(bare):
        return ""
    line = wrappers.dedent(line)
    if bare.startswith("#"):
        line = HEADING_ID.sub("", line.rstrip())
    if "<" in line or ("|" in line and "`" in line):
        pieces = CODE_SPAN.split(line)
        pieces[::2] = [number_tags(COMPONENT.sub("", piece), number) for piece in pieces[::2]]
        if bare.startswith("|"):  # a pipe in a code span would split the cell
            pieces[1::2] = [UNESCAPED_PIPE.sub(r"\\|", piece) for piece in pieces[1::2]]
        line = "".join(pieces)
    return line


def _stand_in(tag: re.Match[str], number: int) -> str:
    """What a component's tag says, if anything. An HTML comment is a block that ends with its line."""
    values = {key: html.escape(value) for key, value in ATTRIBUTE.findall(tag[3])}
    title = values.get("title") or values.get("label") or ""
    if tag[2] in ("Tab", "TabItem"):
        return f'<!-- --><doc-tab data-sourcepos="{number}" title="{title}"></doc-tab>'
    if name := next((values[key] for key in ("name", "path", "query", "body") if key in values), None):
        default = f" (default: <code>{values['default']}</code>)" if "default" in values else ""
        return f'<!-- --><p data-sourcepos="{number}"><code>{name}</code>{default}</p>'
    return f'<!-- --><h6 data-sourcepos="{number}">{title}</h6>' if title else ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


class _Wrappers:
    """Undoes the indentation of text inside components and callouts, which would make it a code block."""

    def __init__(self) -> None:
        self._open: list[tuple[int, int]] = []  # the indent of a wrapper's content, and the spaces to cut there
        self._opened_at: int | None = None

    def enter(self, line: str) -> None:
        self._opened_at = _indent(line)

    def dedent(self, line: str, in_code: bool = False) -> str:
        if not self._open and self._opened_at is None:
            return line
        indent = _indent(line)
        while not in_code and self._open and indent < self._open[-1][0]:
            self._open.pop()
        cut = self._open[-1][1] if self._open else 0
        if self._opened_at is not None and indent > self._opened_at:
            cut += indent - self._opened_at
            self._open.append((indent, cut))
        self._opened_at = None
        return line[min(cut, indent) :]
