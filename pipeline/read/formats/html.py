"""HTML to blocks: the main content, without the site around it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline import limits
from pipeline.read.blocks import TOO_DEEP, TOO_MANY, Block, Cell, OverLimit, Shape, tidy

LINE = "data-sourcepos"  # as the Markdown renderer writes it; the parser's own nodes have no lines
# A tag that starts a block: <p>, <li class="x">
BLOCK_TAG = re.compile(r"<(?:p|li|dt|dd|tr|h[1-6]|pre|summary)(?=[\s>])", re.IGNORECASE)
BLOCK_IN_MID_LINE = re.compile(rf"<(?<=[^\s]<)(?={BLOCK_TAG.pattern[1:]})", re.IGNORECASE)
# The opening or closing tag of an element that stays open until it is closed: <div>, </span>
NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|li|d[dt]|t[dhr]|option|[bh]r|img|input|link|meta|source|wbr|col)\b)[a-z][\w-]*(?:\s[^<>]*)?(?<!/)>",
    re.IGNORECASE,
)

REFRESH = re.compile(r"\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)  # "0; url=../new/"
REFRESH_WITHIN = 20_000  # characters; the tag is in the head of a page that holds little else

MAIN = ("main, [role=main]", "article", "#content, #main-content, #main, .content")
NOT_CONTENT = (
    "script, style, noscript, template, svg, nav, button, select, iframe, dialog, del, footer, "
    "[role=navigation], [role=search], [role=contentinfo], [role=banner], [role=complementary], "
    ".headerlink, .hash-link, .sr-only, .linenos, .sidebar, .md-sidebar, .sphinxsidebar, "
    ".toc, .breadcrumbs, .navbar, .footer, #sidebar, #footer"
)
CALLOUT = re.compile(r"note|tip|caution|warning|danger|admonition|callout|starlight-aside")  # an <aside>'s class
HEADINGS = {f"h{level}": level for level in range(1, 7)}
CODE = frozenset({"code", "kbd", "tt", "samp"})
INLINE = frozenset({
    "a", "abbr", "b", "big", "cite", "dfn", "em", "font", "i", "img", "ins", "mark", "q", "s", "small", "span",
    "strong", "sub", "sup", "time", "u", "var", "wbr", "-comment",
})  # fmt: skip
STRUCTURE = "p, li, dt, tr, pre, h1, h2, h3, h4, h5, h6"
DEEPEST_WALK = 120  # below this, markup is read as plain text, so that recursion is bounded


def lay_out(html: str) -> str:
    """Start each block on a line of its own, so that minified HTML can be diffed and cited by line."""
    return BLOCK_IN_MID_LINE.sub("\n<", html)


def number_tags(line: str, number: int) -> str:
    return BLOCK_TAG.sub(lambda tag: f'{tag[0]} {LINE}="{number}"', line) if "<" in line else line


def parse(html: str) -> LexborHTMLParser:
    if excess := _excess(html):
        raise OverLimit(excess)
    return LexborHTMLParser(html)


def _excess(html: str) -> str | None:
    """Counted before parsing, as parsing is what takes the time."""
    tags, depth = html.count("<") - html.count("</"), 0
    if tags > limits.PAGE_ELEMENTS:
        return TOO_MANY
    for closing in NESTING_TAG.findall(html) if tags > limits.PAGE_NESTING else ():
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > limits.PAGE_NESTING:
            return TOO_DEEP
    return None


def in_utf8(html: bytes) -> bytes:
    """Recoded from the charset that its BOM or <meta> declares."""
    return html if _excess(html.decode("latin-1")) else LexborHTMLParser(html, encoding=True).raw_html


def refresh_target(html: str) -> str | None:
    """Where a <meta http-equiv="refresh"> sends a browser at once. One in <noscript> is for other browsers."""
    start = html[:REFRESH_WITHIN]
    for meta in LexborHTMLParser(start).css("meta[http-equiv]") if "refresh" in start.lower() else ():
        found = REFRESH.match(meta.attrs.get("content") or "")
        if (
            found
            and (meta.attrs.get("http-equiv") or "").lower() == "refresh"
            and meta.parent
            and meta.parent.tag != "noscript"
        ):
            return found[1].strip()
    return None


def read_html(html: str) -> list[Block]:
    if excess := _excess(html):
        raise OverLimit(excess)
    tree = LexborHTMLParser("\n".join(number_tags(line, n) for n, line in enumerate(html.split("\n"), 1)))
    root = _main_content(tree)
    if root is None:
        return []
    beside = [aside for aside in root.css("aside") if not CALLOUT.search(aside.attrs.get("class") or "")]
    around = root.css("body > header, body > div > header")
    skipped = {node.mem_id for node in (*root.css(NOT_CONTENT), *beside, *around)}
    return read_tree(root, skipped)


def _main_content(tree: LexborHTMLParser) -> LexborNode | None:
    root = tree.body
    for selector in MAIN:
        found = root.css(selector) if root else []
        if len(found) == 1 or (found and selector == MAIN[0]):
            root = found[0]
            break
    # An <article> inside <main> that holds the title is the page; what lies around it is furniture.
    articles = root.css("article") if root else []
    return articles[0] if len(articles) == 1 and articles[0].css_first("h1") else root


def read_tree(root: LexborNode, skipped: set[int]) -> list[Block]:
    walk = _Walk(skipped)
    walk.children(root, 0, 0)
    return walk.blocks


class _Walk:
    def __init__(self, skipped: set[int]) -> None:
        self.blocks: list[Block] = []
        self.skipped = skipped
        self.line = 1
        self.starts_item = False

    def children(self, node: LexborNode, depth: int, nesting: int) -> None:
        run: list[str] = []
        for child in node.iter(include_text=True):
            tag = child.tag
            if tag == "-text":
                run.append(child.text_content or "")
            elif child.mem_id in self.skipped:
                continue
            elif tag in CODE or tag == "br" or nesting > DEEPEST_WALK or self._is_inline(child):
                run.append(self._inline(child, nesting))
            else:
                self._text(run, depth)
                run = []
                self._block(child, depth, nesting + 1)
        self._text(run, depth)

    @staticmethod
    def _is_inline(node: LexborNode) -> bool:
        return node.tag in INLINE and (node.tag not in ("a", "span") or node.css_first(STRUCTURE) is None)

    def _block(self, node: LexborNode, depth: int, nesting: int) -> None:
        tag = node.tag or ""
        self._locate(node)
        if tag == "p":
            self._text([self._inside(node, nesting)], depth)
        elif tag in HEADINGS:
            self._add(Shape.HEADING, tidy(self._inside(node, nesting)).strip("#§🔗 "), HEADINGS[tag])
        elif tag == "pre":
            self._code(node, depth)
        elif tag == "table" and node.css_first("h1, h2, h3, table table") is None:  # else it is page layout
            self._table(node, depth, nesting)
        elif tag == "dt":
            self._add(Shape.TERM, tidy(self._inside(node, nesting)), depth)
        elif tag == "doc-tab":
            self.blocks.append(Block(Shape.TAB, self.line, tidy(node.attrs.get("title") or "")))
        else:
            self.starts_item |= tag == "li"
            self.children(node, depth + (tag in ("li", "dd")), nesting)
            self.starts_item &= tag != "li"

    def _locate(self, node: LexborNode) -> None:
        position = (node.attrs.get(LINE) or "").partition(":")[0]
        if position.isdecimal() and len(position) < 10:
            self.line = int(position)

    def _add(self, shape: Shape, text: str, depth: int) -> None:
        if text:
            self.blocks.append(Block(shape, self.line, text, depth))
            self.starts_item = False

    def _text(self, run: list[str], depth: int) -> None:
        if self.starts_item:
            self._add(Shape.ITEM, tidy("".join(run)), depth - 1)
        else:
            self._add(Shape.TEXT, tidy("".join(run)), depth)

    def _code(self, node: LexborNode, depth: int) -> None:
        for line_end in node.css("br, div, .token-line"):  # highlighters that drop the newlines
            line_end.insert_after("\n")
        fenced = ":" in (node.attrs.get(LINE) or "")  # Markdown: the first line holds the fence
        self.line += fenced
        self._add(Shape.CODE, node.text().rstrip(), depth)

    def _table(self, table: LexborNode, depth: int, nesting: int) -> None:
        columns: list[str] = []
        for row in table.css("tr"):
            self._locate(row)
            nodes = list(row.iter())
            if not columns and len(nodes) <= 2 and row.css_first("pre"):
                self.children(row, depth, nesting)  # a listing beside its line numbers
                continue
            texts = [tidy(self._inside(cell, nesting)) for cell in nodes]
            if not columns and all(cell.tag == "th" for cell in nodes):
                columns = [text.strip("`").lower() for text in texts]
            elif any(texts):
                cells = tuple(Cell(columns[n] if n < len(columns) else "", text) for n, text in enumerate(texts))
                self.blocks.append(Block(Shape.ROW, self.line, " | ".join(texts), depth, cells))

    def _inside(self, node: LexborNode, nesting: int) -> str:
        return "".join([
            child.text_content or "" if child.tag == "-text" else self._inline(child, nesting + 1)
            for child in node.iter(include_text=True)
        ])  # fmt: skip

    def _inline(self, node: LexborNode, nesting: int) -> str:
        tag = node.tag
        if tag in CODE:
            text = node.text().replace("`", "")
            return text.replace(text.strip(), f"`{text.strip()}`") if text.strip() else text
        if tag == "-comment" or node.mem_id in self.skipped:
            return ""
        text = node.text() if nesting > DEEPEST_WALK else self._inside(node, nesting)
        return text if tag in INLINE else f" {text} "
