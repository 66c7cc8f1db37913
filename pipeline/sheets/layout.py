"""A sheet's lines as the CommonMark parser needs them: without the dialects' wrappers, and in ASCII.

In ASCII a byte's offset is a character's. A line keeps its length but for its indent, or else is emptied, so a place
in it is as far from the line's end as it is in the file. Only the structure is taken from these lines, never the text.
"""

import re
from collections.abc import Iterable, Iterator

from pipeline.read.formats.markdown_page import COLON_FENCE, COMPONENT, FENCE, INDENTING, Margins

BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|:)\s+")  # ":" starts a definition
NO_CONTENT = re.compile(r"\{:[^{}]*\}|\{%[^%]*%\}|</?(?!table)\w+[^<>]*>")  # {: .wide}, {% raw %}, <details>
# The "<" of HTML that would hide the Markdown below it: any but a table's, or that of a comment with nothing after it
HIDING_TAG = re.compile(r"^([ >]*)<(?!table\b|(?:!--|\?\?)(?!.*?(?:--|\?\?)>\s*[^\s<]))")
MDX_COMMENT = re.compile(r"\{/\*((?:(?!\{/\*).)*?)\*/\}", re.DOTALL)  # {/* a */}
NOT_ASCII = re.compile(r"[^\x01-\x7f]")
CODE_INDENT = 4


def laid_out(lines: Iterable[str]) -> list[str]:
    # <??a??> is to CommonMark what {/*a*/} is to MDX: it hides all up to its end
    text = MDX_COMMENT.sub(r"<??\1??>", "\n".join(lines).replace("•", "-").replace("\xa0", " "))
    unwrapped = _unwrapped(NOT_ASCII.sub("x", text).split("\n"))
    return [HIDING_TAG.sub(r"\1x", line) if "<" in line else line for line in unwrapped]


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Takes off an indent that would make code of what a component, a callout or a lead-in holds."""
    margins, above = Margins(), ""
    for written in lines:
        if not (bare := written.strip()):
            yield ""
            continue
        indent = written[: len(written) - len(written.lstrip())].expandtabs(CODE_INDENT)
        line = indent + bare.ljust(len(written.lstrip()))  # pyromark misses a closing fence that has a tab after it
        is_led_in = len(indent) >= CODE_INDENT and not (above.startswith(" ") or BULLET.match(above))
        if is_led_in and (BULLET.match(bare) or FENCE.match(bare)):
            margins.enter(above)
        trimmed, above = margins.trim(line), line
        tag, callout = COMPONENT.fullmatch(bare), INDENTING.match(bare)
        if callout or (tag and tag[2][0].isupper() and not tag[1] and not tag[3].endswith("/")):
            margins.enter(line)
        is_a_bare_callout = (callout or COLON_FENCE.match(bare)) and "`" not in bare and "--" not in bare
        yield "" if is_a_bare_callout or NO_CONTENT.fullmatch(bare) else trimmed
