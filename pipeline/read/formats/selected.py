"""The part of a web page that config.yaml selects."""

from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline.model.config import Fetch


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


def parents_of(node: LexborNode) -> list[LexborNode]:
    parents = []
    while (parent := node.parent) and parent.is_element_node:
        parents.append(node := parent)
    return parents
