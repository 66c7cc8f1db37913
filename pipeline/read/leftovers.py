"""Leftovers: the words that a source shows and none of its passages has, such as a callout's kind or an image's text.

The readers keep what rules can use. So that they hide no change, the text is held against what they made of it. Only
what is listed here as looks is let go, so markup that nobody thought of is never lost.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from pipeline.model.source import Format
from pipeline.patterns import regex
from pipeline.read.formats.markdown_page import FRONT_MATTER, HEADING_ID, TAGS, TEMPLATE_TARGET, without_hidden
from pipeline.read.formats.markup import is_html, is_rst
from pipeline.read.passages import LEFTOVER, OverLimit, Part, tidy
from pipeline.read.sources import Page, blocks_of
from pipeline.read.statements import padded
from pipeline.read.words import SENTENCES_HELD
from pipeline.usage.help_layout import read_layout


def _looks(*patterns: str) -> re.Pattern[str]:
    return regex("|".join(patterns), re.MULTILINE)


NUMBERING = r"^[ \t>]*+\d{1,9}[.)] "  # "2. "
# A usage line's label, and the way to its program: "Usage: /usr/bin/"
HELP_LOOKS = _looks(NUMBERING, r"^ *(?i:(?:usage(?: of)?|synopsis|or)\b:? *)?(?:python\S* -m )?(?:\S*[/\\])?|\.exe\b")
MARKDOWN_LOOKS = _looks(
    r"^[ \t]*+(?:[-*+]|\d{1,9}\.) +\[.{0,300}\]\(#[^\s)]*+\) *$",  # a line of a table of contents
    NUMBERING,
    TEMPLATE_TARGET.pattern,
    r"\]\((?:[^()\s]|\([^()\s]*+\))*+|\]\[[^\[\]]*\]|^[ >]*+\[[^\[\]^]+\]: *\S+",  # where a link leads
    r"<!--(?:(?!<!--)[\s\S])*?-->|^import .*",
    r"(?:```|~~~)[ \t]*[\w+-]*|\{[\d, -]+\}",  # a listing's language, and the lines that it marks
    HEADING_ID.pattern,
    rf"</?(?:{TAGS}|section|figure|picture|source|video|center|svg|path)(?=[\s>/])",
    r"</?(?=[A-Z])[\w.]{0,20}?(?:Tab|Step|Card|Group|Accordion|Frame|Column|Field|Code|Icon|Badge|Link)[\w.]*",
    r"\{\{[<%] ?/?tabs?\b",
    r"\b(?:href|src\w*|class\w*|style|id|width|height|align|cols|target|rel|d)=(?:\"[^\"]*\"|'[^']*'|\{+[^{}]*\}+)",
    r"(?<=\s)[\w-]++=(?=[\"'{])",  # the name of any other attribute
)
RST_LOOKS = _looks(
    NUMBERING,
    r"^ *\.\. (?:toctree|contents|index)::.*(?:\n++ .*)*|^\.\.(?: (?![\w:-]+::|[\[|]).*)?$(?:\n .*)*",  # menu, comment
    r"\.\. (?:_.*|(?:code\S*|sourcecode|highlight|image|figure)::.*)",  # labels, languages, files
    r"\.\. (?:\S*option|envvar|confval|version\w+|\S*table)::",  # directives that are read as what they show
    r"^ +:(?!alt|caption)[\w-]+:.*|:[\w:-]{1,40}:(?=`)|<[^<>`]*>(?=`)",  # a directive's options, roles, link targets
)
# What says where a page stands in its site, and how it is drawn: "sidebar_position: 3", with any lines under it
FRONT_MATTER_LOOKS = regex(
    r"^(?:title(?= *[:=])|(?:sidebar|nav|menu|order|weight|slug|id\b|url|permalink|alias|redirect|parent|has_|layout"
    r"|type|icon|toc|keyword|tags|date|last)[\w-]* *[:=].*(?:\n[ -] .*)*)",
    re.MULTILINE | re.IGNORECASE,
)
# The tag of a picture, with its text; and that of a callout which does not say its kind: <div class="warning">
PICTURE = regex(r"""<(?:img|svg)\b[^<>]*?\s(?:alt|aria-label)=("[^"]*"|'[^']*'|[^\s<>]+)""")
CALLOUT = regex(
    r"""<(?:div|aside|blockquote|details)\b(?>[^<>]*?\sclass=["']?)(?>[^"'<>]*?"""
    r"(?<![a-z])(note|tip|info|important|warning|caution|danger|deprecated)(?![a-z]))[^<>]*+>(?![\s\S]{0,400}?>\s*\1)",
    re.IGNORECASE,
)
STRIKE = regex(r"<(/?)(?:del|s|strike)(?=[\s>])")  # <del>
WITHIN_A_WORD = regex(r"[*`\\]|~~")  # marks that part no words: "**un**safe"
TOKEN = regex(r"(?<![\w-])[-+]\d+|[^\W_]+|[^\x00-\x7f–—·→¶§]")  # a word, a number with its sign, or "✓"


def leftovers_in(page: Page) -> Iterator[Part]:
    """What is left over of each line. A line is held against what was read from it, or from its block's first."""
    kept: dict[int, list[str]] = defaultdict(list)
    for passage in page.passages:
        for part in (Part(passage.line, passage.signature), *passage.parts):
            kept[part.line].append(part.text)
    blocks: list[tuple[str, list[tuple[int, str]]]] = [("", [])]
    for number, shown in () if page.refusal else _lines_shown(page):
        blocks += [(padded(kept.pop(number)), [])] if number in kept else []
        blocks[-1][1].extend([(number, shown.strip())] if shown.strip() else [])
    for text, lines in blocks:
        if padded(shown for _, shown in lines) not in text:  # most are kept as they stand
            found = zip(lines, _held_against(text, *(shown for _, shown in lines)), strict=True)
            yield from (Part(number, left, LEFTOVER) for (number, _), left in found if left)


@lru_cache(SENTENCES_HELD)  # most blocks are in both texts
def _held_against(kept: str, *lines: str) -> list[str]:
    """For each line, the stretches whose words `kept` lacks. Each word of `kept` stands for one."""
    unclaimed, found = Counter(TOKEN.findall(_plain(kept).lower())), []
    for line in map(_plain, lines):
        is_left = {}
        for token in TOKEN.finditer(line):
            unclaimed[word := token[0].lower()] -= 1
            is_left[token.span()] = unclaimed[word] < 0
        runs = (list(spans) for left, spans in groupby(is_left, is_left.get) if left)
        found.append(" … ".join(line[spans[0][0] : spans[-1][1]] for spans in runs))
    return found


def _plain(text: str) -> str:
    return WITHIN_A_WORD.sub("", tidy(text))


def _lines_shown(page: Page) -> Iterator[tuple[int, str]]:
    """The page's text without its looks, by line. Of HTML, that is the main content as a screen reader has it."""
    text, form = page.snapshot.text, page.snapshot.format
    if form is Format.HTML and is_html(text):
        spoken = STRIKE.sub(r"<\1span", CALLOUT.sub(r"\g<0><p>\1</p>", PICTURE.sub(_in_words, text)))
        try:
            blocks = blocks_of(form, spoken, page.part)
        except OverLimit:  # the page itself was just within it
            blocks = blocks_of(form, text, page.part)
        return ((number, line) for block in blocks for number, line in enumerate(block.text.split("\n"), block.line))
    if form is Format.HELP:
        return enumerate(HELP_LOOKS.sub(_blank, read_layout(text).text).split("\n"), 1)
    if is_rst(text):
        text = RST_LOOKS.sub(_blank, text)
    else:
        text = FRONT_MATTER.sub(lambda matter: FRONT_MATTER_LOOKS.sub(_blank, matter[0]), text)
        text = MARKDOWN_LOOKS.sub(_blank, without_hidden(text))
    return enumerate(map(html.unescape, text.split("\n")), 1)


def _in_words(picture: re.Match[str]) -> str:
    """The start of a picture's tag, with the picture's text before it. The tag itself then shows nothing."""
    words = " ".join(picture[1].strip("\"'").split())
    return f" {words} {picture[0].replace('<img', '<wbr')}"


def _blank(looks: re.Match[str]) -> str:
    return " " + "\n" * looks[0].count("\n")
