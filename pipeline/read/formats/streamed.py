"""A page that is streamed sends its slow parts last, hidden, for a script to move into place. This moves them."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline.read.blocks import TOO_MANY, OverLimit

# <div hidden id="S:1"> belongs at <template id="P:1">, or in place of the stand-in after <template id="B:1">
PART = re.compile(r"(.*)S:([\da-f]+)")
STAND_IN_START, STAND_IN_END = "<!--$", "<!--/$-->"  # the comments around it, which may nest
LONGEST_STAND_IN = 100  # nodes side by side; a spinner or a skeleton has a few
MOST_MOVED = 64 * 1024 * 1024  # characters; a part within a part is moved again with it


def put_in_place(tree: LexborHTMLParser) -> None:
    places = {node.id: node for node in tree.css("template[id]")}
    parts = tree.css('[hidden][id*="S:"], [hidden] [id*="S:"]') if places else []
    moved = 0
    for part in reversed(parts):  # a later part may belong within an earlier one
        found = PART.fullmatch(part.id or "")
        keys = [f"{found[1]}{kind}:{found[2]}" for kind in "BP"] if found else []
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
