"""Leaving out of a reply what its page has already.

Each sheet, and each piece of one, carries a digest of its HTML. A page sends its digests with every request, so the
server need not know what any page was sent before.
"""

import hashlib
import re

# A card, a listed row, a section of the map or a source's diff, such as `<article class="step" …>…</article>`.
# None of them holds an element with its own tag, and any `<` in text is escaped.
PIECE = re.compile(r'<(article|div(?= class="(?:row|cells)")|details(?= class="source"))[^<]*(?:<(?!/\1>)[^<]*)*+</\1>')
DIGEST_LENGTH = 16  # hex digits; too many for two pieces to share by chance


def abridged(sheet: str, html: str, held: frozenset[str] = frozenset()) -> str:
    """A sheet's HTML with digests. Whatever has a digest that is `held` becomes `<i data-kept="DIGEST"></i>`."""
    used = set()

    def kept(digest: str) -> str:
        used.add(digest)  # an element can stand in only one place
        return f'<i data-kept="{digest}"></i>'

    def piece(found: re.Match[str]) -> str:
        digest = _digest(sheet + found[0])
        return kept(digest) if digest in held and digest not in used else _marked(found[0], digest)

    whole = _digest(html)
    return kept(whole) if whole in held else _marked(PIECE.sub(piece, html), whole)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH]


def _marked(element: str, digest: str) -> str:
    return element.replace(">", f' data-digest="{digest}">', 1)
