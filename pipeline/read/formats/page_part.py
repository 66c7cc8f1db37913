"""The part of a web page that is read: what a browser would show, cut to what config.yaml selects."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline.model.config import Fetch
from pipeline.patterns import regex
from pipeline.read.passages import TOO_MANY, OverLimit

# <div hidden id="S:1"> belongs at <template id="P:1">, or in place of the stand-in after <template id="B:1">
PART = regex(r"S:(?=[\da-f]+$)")
STAND_IN_START, STAND_IN_END = "<!--$", "<!--/$-->"  # the comments around it, which may nest
LONGEST_STAND_IN = 100  # nodes side by side; a spinner or a skeleton has a few
MOST_MOVED = 64 * 1024 * 1024  # characters; a part within a part is moved again with it


class PagePart(NamedTuple):
    """CSS selectors. With none, it is the whole page."""

    only: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()


WHOLE = PagePart()


def part_of_page(settings: Fetch, source: str) -> PagePart:
    return PagePart((rule := settings.rule_for(source)).only, rule.drop) if settings.pages else WHOLE


def cut_to(part: PagePart, tree: LexborHTMLParser) -> set[int]:
    """Removes the rest from the tree. Returns the nodes that `only` matches and those around them.

    If `only` matches nothing, the page stays whole, so that a redesign hides no change.
    """
    chosen, dropped = _outermost(tree, part.only), _outermost(tree, part.drop)
    around = {parent.mem_id: parent for node in chosen for parent in parents_of(node)}
    kept = {*around, *(node.mem_id for node in chosen)}
    for parent in around.values():
        in_a_table = parent.tag in ("table", "tbody")  # a row that is chosen keeps the titles of its columns
        others = (child for child in parent.iter(include_text=True) if child.mem_id not in kept)
        dropped += [child for child in others if not (in_a_table and child.tag == "thead")]
    for node in dropped:
        if node.tag != "html":
            node.decompose(recursive=False)
    return kept


def _outermost(tree: LexborHTMLParser, selectors: Sequence[str]) -> list[LexborNode]:
    found = {node.mem_id: node for selector in selectors for node in tree.css(selector)}
    return [node for node in found.values() if not any(parent.mem_id in found for parent in parents_of(node))]


def parents_of(node: LexborNode) -> Iterator[LexborNode]:
    while (parent := node.parent) and parent.is_element_node:
        yield (node := parent)


def put_in_place(tree: LexborHTMLParser) -> None:
    """A page that is streamed sends its slow parts last, hidden, for a script to move into place. This moves them."""
    places = {node.id: node for node in tree.css("template[id]")}
    parts = tree.css('[hidden][id*="S:"], [hidden] [id*="S:"]') if places else []
    moved = 0
    for part in reversed(parts):  # a later part may belong within an earlier one
        keys = [PART.sub(f"{kind}:", part.id or "") for kind in "BP"]
        if not (key := next((key for key in keys if key in places), None)):
            continue
        if (moved := moved + len(part.html or "")) > MOST_MOVED:
            raise OverLimit(TOO_MANY)
        place = places.pop(key)
        for node in _stand_in_after(place) if key == keys[0] else ():
            node.decompose(recursive=False)
        for child in list(part.iter(include_text=True)):
            place.insert_before(child)
        part.decompose(recursive=False)


def _stand_in_after(place: LexborNode) -> list[LexborNode]:
    nodes: list[LexborNode] = []
    depth, node = 1, place.next
    while node and len(nodes) < LONGEST_STAND_IN:
        comment = (node.html or "") if node.tag == "-comment" else ""
        depth += comment.startswith(STAND_IN_START) - (comment == STAND_IN_END)
        if not depth:
            return nodes
        nodes.append(node)
        node = node.next
    return []
