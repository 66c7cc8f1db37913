"""HTML to blocks: the main content, without the site around it."""

import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline import limits
from pipeline.patterns import regex
from pipeline.read.formats.page_part import WHOLE, PagePart, cut_to, parents_of, put_in_place
from pipeline.read.formats.table_spans import Grid, cells_of, has_spans, titled
from pipeline.read.passages import TOO_DEEP, TOO_MANY, Block, Cell, OverLimit, Shape, tidy
from pipeline.read.words import SEQUENCE

LINE = "data-sourcepos"  # as the Markdown renderer writes it; the parser's own nodes have no lines
# A tag that starts a block: <p>, <li class="x">
BLOCK_TAG = regex(r"<(?:p|li|dt|dd|tr|h[1-6]|pre|summary)(?=[\s>])", re.IGNORECASE)
# The "<" of such a tag with no space before it: "</p><p>"
BLOCK_IN_MID_LINE = regex(rf"<(?<=[^\s]<)(?={BLOCK_TAG.pattern[1:]})", re.IGNORECASE)
# The opening or closing tag of an element that stays open until it is closed: <div>, </span>
NESTING_TAG = regex(
    r"<(/?)(?!(?:p|li|d[dt]|t[dhr]|option|[bh]r|img|input|link|meta|source|wbr|col)\b)[a-z][\w-]*(?:\s[^<>]*)?(?<!/)>",
    re.IGNORECASE,
)

REFRESH = regex(r"\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)  # "0; url=../new/"
REFRESH_WITHIN = 20_000  # characters; the tag is in the head of a page that holds little else

MAIN = ("main, [role=main]", "article", "#content, #main-content, #main, .content")
NOT_CONTENT = (
    "script, style, noscript, template, svg, nav, button:not([role=tab]), select, iframe, dialog, "
    "footer:not([class*=note]), [role=navigation], [role=search], [role=contentinfo], "
    ".headerlink, .hash-link, .sr-only, .linenos, .sidebar, .md-sidebar, .sphinxsidebar, "
    "[class*=revision-date], .toc, .breadcrumbs, .navbar, .footer, #sidebar, #footer"
)
STRUCK_OUT = frozenset({"del", "s", "strike"})  # the page has withdrawn these words
# What a site says above or below all of a page: "This version is no longer maintained"
NOTICES = (
    "[role=alert], [role=note], [role=doc-footnote], .footnotes, [class*=banner], [class*=announce], .admonition, "
    ".warning, .alert, .notice, .callout"
)
MOSTLY_LINKS = 0.5  # the share of an aside's text at which it is a menu
HEADINGS = {f"h{level}": level for level in range(1, 7)}
TITLES = ", ".join([*HEADINGS, "[role=heading]"])
CODE = frozenset({"code", "kbd", "tt", "samp"})
INLINE = frozenset({
    "a", "abbr", "b", "big", "cite", "dfn", "em", "font", "i", "img", "ins", "mark", "q", "small", "span",
    "strong", "sub", "sup", "time", "u", "var", "wbr",
})  # fmt: skip
STRUCTURE = "p, li, dt, tr, pre, h1, h2, h3, h4, h5, h6"
LINE_BREAK, BOLD = "\x1e", "\x01"  # marks within a run of text, which `tidy` takes out
# A line's first word in <b>, which the walk has put between two BOLD marks
BOLD_START = regex(rf"^\s*{BOLD}([^\s{BOLD}]+){BOLD}(?=\s)")
PLAIN_NAME = regex(r"(?!v\d)[a-z][\w.-]*")  # max_heat, but no version
LINES_FOR_A_LIST = 3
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
    """Which limit the HTML is over, if any. It is counted before parsing, as parsing is what takes the time."""
    tags, depth = html.count("<") - html.count("</"), 0
    if tags > limits.PAGE_ELEMENTS:
        return TOO_MANY
    for closing in NESTING_TAG.findall(html) if tags > limits.PAGE_NESTING else ():
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > limits.PAGE_NESTING:
            return TOO_DEEP
    return None


def in_utf8(html: bytes) -> bytes:
    """The HTML in UTF-8, recoded from the charset that its BOM or <meta> declares."""
    return html if _excess(html.decode("latin-1")) else LexborHTMLParser(html, encoding=True).raw_html


def refresh_target(html: str) -> str | None:
    """Where a <meta http-equiv="refresh"> sends a browser at once. One in <noscript> is for other browsers."""
    start = html[:REFRESH_WITHIN]
    for meta in LexborHTMLParser(start).css("meta[http-equiv]") if "refresh" in start.lower() else ():
        found = REFRESH.match(meta.attrs.get("content") or "")
        is_refresh = (meta.attrs.get("http-equiv") or "").lower() == "refresh"
        if found and is_refresh and meta.parent and meta.parent.tag != "noscript":
            return found[1].strip()
    return None


def read_html(html: str, part: PagePart = WHOLE) -> list[Block]:
    tree = parse("\n".join(number_tags(line, n) for n, line in enumerate(html.split("\n"), 1)))
    put_in_place(tree)
    chosen = cut_to(part, tree)
    root = tree.body if chosen else _main_content(tree)
    if root is None:
        return []
    menus = [aside for aside in tree.css("aside, [role=complementary]") if _is_a_menu(aside)]
    around = tree.css("body > header, body > div > header, body > [role=banner], body > div > [role=banner]")
    skipped = {node.mem_id for node in (*tree.css(NOT_CONTENT), *menus, *around)} - chosen
    skipped -= {footer.mem_id for footer in tree.css("main footer") if not footer.css_first("a")}
    skipped -= {button.mem_id for button in _titles_of_accordions(root)}
    notices = [block for notice in _notices_around(root, tree) for block in _read_tree(notice, skipped)]
    return [block._replace(shape=Shape.TEXT, depth=0) for block in notices] + _read_tree(root, skipped)


def unmatched(html: str, selectors: Sequence[str]) -> list[str]:
    """The selectors that select nothing in the page."""
    put_in_place(tree := parse(html))
    return [selector for selector in selectors if tree.css_first(selector) is None]


def _titles_of_accordions(root: LexborNode) -> Iterator[LexborNode]:
    """The buttons that hold a heading or a name that they open, or are all that a heading says. "Copy" is none."""
    for button in root.css("button"):
        if button.css_first(TITLES) or ("aria-expanded" in button.attrs and button.css_first("code, kbd")):
            yield button
    for title in root.css(f"{TITLES}, dt, summary") if root.css_first("button") else ():
        first = title.css_first("button")
        yield from [first] if first and title.text(strip=True).strip("#¶§") == first.text(strip=True) else ()
        yield from title.css("button[aria-expanded]")


def _is_a_menu(node: LexborNode) -> bool:
    linked = sum(len(link.text(strip=True)) for link in node.css("a"))
    return linked >= MOSTLY_LINKS * len(node.text(strip=True)) and len(node.css("a")) > 1


def _notices_around(root: LexborNode, tree: LexborHTMLParser) -> list[LexborNode]:
    """The outermost notices, such as banners, that neither hold the main content nor lie in it."""
    taken = {root.mem_id, *(node.mem_id for node in root.css(NOTICES))}
    taken.update(node.mem_id for node in parents_of(root))
    found = []
    for node in tree.css(NOTICES):
        if node.mem_id not in taken and not _is_a_menu(node):
            found.append(node)
            taken.update(inner.mem_id for inner in node.css(NOTICES))
    return found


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


def _is_table_of_contents(listing: LexborNode) -> bool:
    """Whether a list holds nothing but links to places on the page itself."""
    links = listing.css('a[href^="#"]')
    return len(links) > 1 and "".join(link.text(strip=True) for link in links) == listing.text(strip=True)


def _is_a_name_in_bold(node: LexborNode, text: str) -> bool:
    """Whether bold text is a name that starts an item, before a colon or a dash: "**auto**: Fetch them at once"."""
    after = node.next.text_content if node.next else None
    return node.prev is None and bool(PLAIN_NAME.fullmatch(text) and after and after.startswith((":", " - ", " — ")))


def read_rendered(html: str) -> list[Block]:
    """The blocks of the HTML that a renderer made of some other markup. All of it is content."""
    return _read_tree(body, set()) if (body := parse(html).body) else []


def _read_tree(root: LexborNode, skipped: set[int]) -> list[Block]:
    walk = _Walk(root, skipped)
    walk.children(root, 0, 0)
    return walk.blocks


class _Walk:
    def __init__(self, root: LexborNode, skipped: set[int]) -> None:
        self.blocks: list[Block] = []
        self.skipped = skipped
        self.line = 1
        self.starts_item = False
        self.sequence = 0
        self.grid = Grid()
        self.has_struck_text = root.css_first("del, s") is not None

    def children(self, node: LexborNode, depth: int, nesting: int) -> None:
        run: list[str] = []
        for child in node.iter(include_text=True):
            tag = child.tag
            is_inline = tag in INLINE and (tag not in ("a", "span") or child.css_first(STRUCTURE) is None)
            if tag == "-text":
                run.append(child.text_content or "")
            elif not child.is_element_node or child.mem_id in self.skipped or tag in STRUCK_OUT:
                continue
            elif tag in CODE or tag == "br" or nesting > DEEPEST_WALK or is_inline:
                run.append(self._inline(child, nesting))
            else:
                self._text(run, depth)
                run = []
                self._block(child, depth, nesting + 1)
        self._text(run, depth)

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
        elif tag in ("ol", "ul"):
            self._list(node, depth, nesting)
        else:
            self.starts_item |= tag == "li"
            self.children(node, depth + (tag in ("li", "dd")), nesting)
            self.starts_item &= tag != "li"

    def _list(self, node: LexborNode, depth: int, nesting: int) -> None:
        if _is_table_of_contents(node):
            return
        lead_in = self.blocks[-1].text if self.blocks else ""
        is_ordered = node.tag == "ol" or (lead_in.endswith(":") and SEQUENCE.search(lead_in))
        outer, self.sequence = self.sequence, self.line if is_ordered else 0
        self.children(node, depth, nesting)
        self.sequence = outer

    def _locate(self, node: LexborNode) -> None:
        position = (node.attrs.get(LINE) or "").partition(":")[0]
        if position.isdecimal() and len(position) < 10:
            self.line = int(position)

    def _add(self, shape: Shape, text: str, depth: int) -> None:
        if text:
            self.blocks.append(Block(shape, self.line, text, depth, sequence=self.sequence))
            self.starts_item = False

    def _text(self, run: list[str], depth: int) -> None:
        """Add a run of text as a block.

        Several lines in one paragraph become a list, as in a man page. Each may start with a name in bold.
        """
        if len(lines := "".join(run).split(LINE_BREAK)) >= LINES_FOR_A_LIST:
            for line in lines:
                self._add(Shape.ITEM, tidy(BOLD_START.sub(r"`\1`", line)), depth)
        elif self.starts_item:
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
        columns: dict[int, str] = {}
        in_head, is_plain = True, table.css_first("[colspan], [rowspan]") is None
        for caption in table.css("caption"):
            self._add(Shape.TEXT, tidy(self._inside(caption, nesting)), depth)
        for row in table.css("tr"):
            self._locate(row)
            nodes = [cell for cell in row.iter() if cell.tag in ("td", "th")]
            if not columns and len(nodes) <= 2 and row.css_first("pre"):
                self.children(row, depth, nesting)  # a listing beside its line numbers
                continue
            texts = [tidy(self._inside(cell, nesting)) for cell in nodes]
            if is_plain and not in_head and any(texts):  # most rows; there is nothing to place
                cells = tuple(Cell(columns.get(column, ""), text) for column, text in enumerate(texts))
                self.blocks.append(Block(Shape.ROW, self.line, " | ".join(texts), depth, cells))
                continue
            placed = self.grid.place(row, nodes, texts)
            texts = [cell.text for cell in placed]
            if in_head and nodes and all(cell.tag == "th" for cell in nodes):
                is_a_caption = len(placed) == 1 and has_spans(placed)
                columns, in_head = columns if is_a_caption else titled(columns, placed), has_spans(placed)
                self._add(Shape.COLUMNS, " | ".join(filter(None, texts)), depth)
            elif any(texts):
                in_head = not columns
                self.blocks.append(Block(Shape.ROW, self.line, " | ".join(texts), depth, cells_of(placed, columns)))

    def _inside(self, node: LexborNode, nesting: int) -> str:
        return "".join([
            child.text_content or "" if child.tag == "-text" else self._inline(child, nesting + 1)
            for child in node.iter(include_text=True)
        ])  # fmt: skip

    def _inline(self, node: LexborNode, nesting: int) -> str:
        tag = node.tag
        if tag in CODE:
            for struck in node.css("del, s") if self.has_struck_text else ():
                struck.decompose()
            text = node.text().replace("`", "")
            return text.replace(text.strip(), f"`{text.strip()}`") if text.strip() else text
        if not node.is_element_node or tag in STRUCK_OUT or node.mem_id in self.skipped:
            return ""
        if tag == "img" and node.parent and (node.parent.tag == "td" or node.parent.text(strip=True)):
            return f" {node.attrs.get('alt') or ''} "  # it stands for a word: a tick in a cell, a badge
        text = node.text() if nesting > DEEPEST_WALK else self._inside(node, nesting)
        if tag == "sup" and text.isdecimal():
            return f"^{text}"
        if tag in ("b", "strong") and _is_a_name_in_bold(node, text):
            return f"`{text}`"
        if tag == "b":
            return f"{BOLD}{text}{BOLD}"
        return text if tag in INLINE else LINE_BREAK if tag == "br" else f" {text} "
