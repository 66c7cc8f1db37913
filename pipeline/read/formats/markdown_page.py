"""Markdown to blocks, by way of HTML, so that both formats read alike.

MDX, MkDocs, MyST and site generators' Markdown first become plain GFM, line for line, so that line numbers hold.
Sheets know the same dialects by the same patterns.
"""

import html
import re
from collections.abc import Iterator

import comrak

from pipeline import limits
from pipeline.patterns import regex
from pipeline.read.formats.html_page import LINE, number_tags, read_rendered
from pipeline.read.passages import TOO_DEEP, TOO_MANY, Block, OverLimit

TAGS = (
    "a|b|i|s|u|p|em|br|hr|h[1-6]|d[dlt]|[ou]l|li|t[dhrt]|img|div|pre|del|kbd|su[bp]|code|span|samp|"
    "table|thead|tbody|small|strong|summary|details|blockquote|strike|aside|doc-tab"
)
# The "<" of anything that is no ordinary markup: the placeholder in "--out <dir>" must stay text
NOT_MARKUP = regex(rf"<(?![!]--|/?(?:{TAGS})[\s>/])")
# "> > > " without end
DEEP_START = regex(rf"^[ \t]*+(?:(?:>|[-*+] |\d{{1,9}}[.)] )[ \t]*+){{{limits.PAGE_NESTING}}}", re.MULTILINE)

EXTENSIONS, RENDERING = comrak.ExtensionOptions(), comrak.RenderOptions()
EXTENSIONS.table = EXTENSIONS.strikethrough = RENDERING.sourcepos = RENDERING.unsafe_ = True
# --- title: x --- or +++ title = "x" +++, with only blank lines above it
FRONT_MATTER = regex(
    r"\A\ufeff?\s*+(?P<fence>---|\+\+\+)[ \t]*\r?\n"
    r"(?P<body>(?:[ \t\r]*\n(?=[\w\"'-]+ ?[:=]))?(?:[\w\"'#]|\[\w+\]\s).*\n(?:.*\n){0,200}?)??"
    r"(?P=fence)[ \t]*(?:\r?\n|\Z)"
)
FRONT_MATTER_TITLE = regex(r"title *[:=] *[\"']?([^\"']+)")  # "title: Flags"
FRONT_MATTER_DEPRECATED = regex(r"deprecated *[:=] *true")  # "deprecated: true"
FENCE = regex(r"(?:(?:[-*+>]|\d{1,9}[.)]) +){0,5}(`{3,}(?!.*`)|~{3,})")  # ```sh, also after a bullet
# ```{option} --soak, ```{deprecated} 2.0: a MyST fence that holds prose
PROSE_FENCE = regex(r"(`{3,}) ?\{(option|envvar|confval|deprecated|version\w+|note|warning|tip|admonition)\} *(.*)")
# <Tab title="CLI">, </Note>, <Card />; a placeholder such as <FILE> has no lower-case letter
COMPONENT = regex(r"<(/?)([A-Z][a-z][\w.]*+|details|div|section)\b((?:=>|\"[^\"]{0,300}\"|[^<>])*+)>")
COMPONENT_START = regex(r"<[A-Z][a-z][\w.]*+(?:\s[^<>]*)?$")  # its attributes run on to later lines
LONGEST_TAG = 30  # lines
ATTRIBUTE = regex(r"(?<=\s)(\w+)(?:=(?:\{?[\"']([^\"']*)[\"']\}?|\{([^{}]*)\}))?")  # a="b", a={1}, a
NAMING = ("name", "path", "query", "body")  # attributes that make a component the entry of a flag or a setting
CALLOUTS = frozenset({"Aside", "Callout", "Admonition", "Note", "Warning", "Info", "Tip", "Danger", "Alert"})
# !!! note "Title", === "Tab": what follows is indented, but is no code
INDENTING = regex(r"(!!!|\?\?\?\+?|===) +(?:[\w-]+ *)?(?:\"([^\"]*)\")?$")
COLON_FENCE = regex(r":{3,} ?(?:\{?([\w-]+)\}?)? ?\[?([^\[\]]*)\]?$")  # :::warning[Title]
# import X from "y", {% include %}, {{< tabs >}}, GitHub's "> [!NOTE]"
SILENT_LINE = regex(
    r"(?:import .{1,300} from ['\"][^'\"]*['\"];?|\{%[^%]*%\}|\{\{[<%][^{}]*\}\}|> ?\[![A-Z]+\])$|export const "
)
TEMPLATE_TAG = regex(r"\{% ?(?:end)?\w++[^%]{0,300}%\}|\{\{[<%][^{}]{0,300}\}\}")  # around text that is shown
DEPRECATING_TAG = regex(r"(?:\{\{[<%]|\{%) ?deprecated")  # "{{< deprecated >}}", "{% deprecated %}"
TEMPLATE_TARGET = regex(r"\]\(\{[{%][^()]{0,300}\)")  # [text]({{< ref "x.md" >}})
HEADING_ID = regex(r"\{:? ?#[\w-]+ ?\}$")  # ## Flags {#flags}
FOOTNOTE = regex(r"^( *)\[\^([^\[\]]{1,40})\]:")  # [^1]: which plain Markdown would take for a link, and hide
# What a page holds but does not show, from the start of a line. A fenced listing is stepped over.
HIDDEN = regex(
    r"^[ >]*+(?:(?:[-*+]|\d{1,9}[.)]) +)?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ >]*+(?P=fence)|\Z)"
    r"|^(?P<indent> *+)(?:(?P<hidden>(?:\{/\*(?:(?!^ *+\{/\*).)*?\*/ ?\} *"  # {/* why */}
    r"|<(?P<tag>script|style)(?=[\s>/])(?:(?:\"[^\"\n]*+\"|[^<>\"])*?/>"  # <script src="a.js" />
    r"|(?:(?!^ *+(?:```|~~~|<(?P=tag))).)*?</(?P=tag)>) *)+)"  # <style>...</style>
    r"|<(?=(?:script|style)(?![\w-])))",  # one that nothing closes
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
CODE_SPAN = regex(r"(`[^`]*`)")
UNESCAPED_PIPE = regex(r"(?<!\\)\|")


def read_markdown(text: str) -> list[Block]:
    _require_within_limits(text)
    rendered = comrak.render_markdown(_as_gfm(text), extension_options=EXTENSIONS, render_options=RENDERING)
    return read_rendered(NOT_MARKUP.sub("&lt;", rendered))


def _require_within_limits(text: str) -> None:
    """Raise OverLimit for Markdown that is too large or too deep. Rendering can make a hundred bytes of one."""
    # Every row of a table is padded to its widest.
    tables = (chunk.split("\n") for chunk in text.split("\n\n") if "|" in chunk)
    cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in tables)
    if cells + sum(map(text.count, "*`[>\n")) + text.count("- ") + text.count(" _") > limits.PAGE_ELEMENTS:
        raise OverLimit(TOO_MANY)
    if DEEP_START.search(text):
        raise OverLimit(TOO_DEEP)


def _as_gfm(text: str) -> str:
    matter = FRONT_MATTER.match(text)
    front = [_from_front_matter(line) for line in matter[0].split("\n")[:-1]] if matter else []
    return "\n".join([*front, *_translated(without_hidden(text).split("\n"), len(front))])


def without_hidden(text: str) -> str:
    return HIDDEN.sub(_blanked, text.expandtabs(4))


def _blanked(found: re.Match[str]) -> str:
    if found["hidden"]:
        return "\n" * found[0].count("\n") + found["indent"]
    return found[0] if found["fence"] else f"{found[0]}\u200b"  # or Markdown would take all that follows for a script


def _from_front_matter(line: str) -> str:
    if title := FRONT_MATTER_TITLE.match(line):
        return f"# {title[1]}"
    return "Deprecated." if FRONT_MATTER_DEPRECATED.match(line) else ""


def _translated(lines: list[str], first: int) -> Iterator[str]:
    margins, fence, prose_fence = Margins(), "", ""
    for index in range(first, len(lines)):
        line, bare = lines[index], lines[index].strip()
        if fence:
            closes = bare.lstrip("> ").startswith(fence) and not bare.strip("> " + fence[0])
            fence = "" if closes else fence
            yield margins.trim(line, in_code=True)
        elif not bare or SILENT_LINE.match(bare):
            yield "Deprecated." if DEPRECATING_TAG.match(bare) else ""
        elif bare == prose_fence:
            yield (prose_fence := "")
        elif directive := PROSE_FENCE.match(bare):
            prose_fence, name, argument = directive.groups()
            yield f"###### `{argument}`" if name in ("option", "envvar", "confval") else f"{name.title()}: {argument}."
        elif opening := FENCE.match(bare):
            fence = opening[1]
            yield margins.trim(line)
        else:
            yield _prose(_with_whole_tag(lines, index) if COMPONENT_START.match(bare) else line, index + 1, margins)


def _with_whole_tag(lines: list[str], index: int) -> str:
    """Pulls a tag's later lines up into its first."""
    last = next((n for n in range(index, min(index + LONGEST_TAG, len(lines))) if lines[n].endswith(">")), index)
    whole = " ".join([lines[index], *(line.strip() for line in lines[index + 1 : last + 1])])
    lines[index + 1 : last + 1] = [""] * (last - index)
    return whole


def _prose(line: str, number: int, margins: "Margins") -> str:
    bare, trimmed = line.strip(), margins.trim(line)
    indent = " " * _indent(trimmed)
    if tag := COMPONENT.fullmatch(bare):
        if not tag[1] and not tag[3].endswith("/"):
            margins.enter(line)
        return indent + _block_for(tag, number)
    if callout := INDENTING.match(bare):
        margins.enter(line)
        return indent + _paragraph(f"{callout[2]}:" if callout[1] == "===" else callout[2] or "", number)
    if colons := COLON_FENCE.match(bare):
        return indent + _paragraph(f"Deprecated: {colons[2]}" if colons[1] == "deprecated" else colons[2], number)
    trimmed = TEMPLATE_TAG.sub("", trimmed) if TEMPLATE_TAG.match(bare) else trimmed
    return _without_inline_markup(HEADING_ID.sub("", trimmed.rstrip()) if bare[0] == "#" else trimmed, number)


def _without_inline_markup(line: str, number: int) -> str:
    if "]" in line:
        line = FOOTNOTE.sub(r"\1- \\[^\2]:", TEMPLATE_TARGET.sub("](#)", line))
    is_row = line.lstrip().startswith("|")
    pieces = CODE_SPAN.split(line)
    if "<" in line:
        pieces[::2] = [number_tags(COMPONENT.sub(_text_for, piece), number) for piece in pieces[::2]]
    if is_row:  # a pipe in a code span would split the cell
        pieces[1::2] = [UNESCAPED_PIPE.sub(r"\\|", piece) if "|" in piece else piece for piece in pieces[1::2]]
    return "".join(pieces)


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    return {key: html.escape(quoted or braced) for key, quoted, braced in ATTRIBUTE.findall(tag[3])}


def _text_for(tag: re.Match[str]) -> str:
    """What a component in a line shows: <Badge text="beta" />, <Deprecated />, <Field name="x">."""
    given = _attributes(tag)
    if not (tag[1] or tag[3]) and tag.string.startswith(("/", "\\", "."), tag.end()):
        return html.escape(tag[0])  # a placeholder in a path: <Project>/logs
    if entry := _entry(tag, given):
        return f"{entry}: "
    return given.get("text") or ("(deprecated)" if tag[2] == "Deprecated" and not tag[1] else "")


def _entry(tag: re.Match[str], given: dict[str, str]) -> str:
    name = next((given[key] for key in NAMING if given.get(key)), None)
    if not name or (tag[3].endswith("/") and len(given) == 1):  # <Icon name="x" /> names no setting
        return ""
    kind = given.get("type", "")
    facts = [f"one of: {kind}" if "|" in kind else kind]
    facts += (word for word in ("required", "deprecated") if word in given)
    facts += [f"default: <code>{given['default']}</code>"] if "default" in given else []
    return f"<code>{name}</code>" + (f" ({'; '.join(filter(None, facts))})" if any(facts) else "")


def _block_for(tag: re.Match[str], number: int) -> str:
    """What a component on a line of its own says, if anything. A leading comment makes a block of one line."""
    given = _attributes(tag)
    title = given.get("title") or given.get("label") or ""
    if tag[2] in ("Tab", "TabItem", "Update"):
        title = f"{title} {given.get('description', '')}"
        return f'<!-- --><doc-tab {LINE}="{number}" title="{title}"></doc-tab>'
    if title and tag[2] not in CALLOUTS and not _entry(tag, given):
        return f'<!-- --><h6 {LINE}="{number}">{title}</h6>'
    return _paragraph(_entry(tag, given) or title or _text_for(tag), number)


def _paragraph(text: str, number: int) -> str:
    return f'<!-- --><p {LINE}="{number}">{text}</p>' if text.strip() else ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


class Margins:
    """Undoes the indentation of text inside components and callouts, which would make it a code block."""

    def __init__(self) -> None:
        self._open: list[tuple[int, int]] = []  # the indent of a wrapper's content, and the spaces to cut there
        self._opened_at: int | None = None

    def enter(self, line: str) -> None:
        self._opened_at = _indent(line)

    def trim(self, line: str, in_code: bool = False) -> str:
        indent = _indent(line)
        while not in_code and self._open and indent < self._open[-1][0]:
            self._open.pop()
        cut = self._open[-1][1] if self._open else 0
        if self._opened_at is not None and indent > self._opened_at:
            cut += indent - self._opened_at
            self._open.append((indent, cut))
        self._opened_at = None
        return line[min(cut, indent) :]
