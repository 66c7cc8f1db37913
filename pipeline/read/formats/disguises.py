"""What a site does to a page's words on their way out, undone."""

import html
import re

from pipeline.read.blocks import Block

# Cloudflare's stand-in for what looks like an address: <a data-cfemail="2a41...">[email protected]</a>
PROTECTED = re.compile(r'<(a|span)\b[^<>]{0,300}\bdata-cfemail="((?:[\da-f]{2}){2,300})"[^<>]{0,300}>[^<>]*</\1>')
SMART_DASH = re.compile(r"(?<![^\s`(\[|/])–(?=[a-z][a-z\d])")  # what typography makes of "--" in "--soak"


def with_addresses(page: str) -> str:
    """The page with the addresses that Cloudflare has hidden put back.

    The attribute holds the text, with each byte XORed with the first.
    """

    def revealed(found: re.Match[str]) -> str:
        key, *hidden = bytes.fromhex(found[2])
        return html.escape(bytes(byte ^ key for byte in hidden).decode(errors="replace")) + "\n" * found[0].count("\n")

    return PROTECTED.sub(revealed, page) if "data-cfemail" in page else page


def with_hyphens(block: Block) -> Block:
    if "–" not in block.text:
        return block
    cells = tuple(cell._replace(text=SMART_DASH.sub("--", cell.text)) for cell in block.cells)
    return block._replace(text=SMART_DASH.sub("--", block.text), cells=cells)
