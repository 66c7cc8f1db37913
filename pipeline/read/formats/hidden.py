"""What a Markdown or MDX page holds but does not show: scripts, styles and {/* comments */}."""

import re

# At the start of a line: <script src="x">, <style>, {/*, but not the placeholder <script-name>
OPENING = re.compile(r"\s*(?:<(script|style)(?=[\s>/]|$)|\{/\*)", re.IGNORECASE)
SELF_CLOSED = re.compile(r"\s*<\w+(?:\"[^\"]*+\"|'[^']*+'|[^<>\"'])*?/>")  # <script src="x" />
FENCES = ("```", "~~~")


def blank_out(lines: list[str], first: int) -> None:
    """Empties what is hidden from line `first` on, if anything is. A tag that nothing closes hides nothing."""
    if not (opening := OPENING.match(lines[first])):
        return
    if end := _end(lines, first, (opening[1] or "").lower()):
        last, column = end
        indent, rest = " " * (len(lines[first]) - len(lines[first].lstrip())), lines[last][column:].lstrip()
        is_more_of_the_same = last == first and OPENING.match(rest)
        lines[first : last + 1] = [*[""] * (last - first), "" if is_more_of_the_same else indent + rest]
    elif opening[1]:  # a zero-width space keeps Markdown from taking the rest of the page for a script
        lines[first] = lines[first].replace("<", "<\u200b", 1)


def _end(lines: list[str], first: int, tag: str) -> tuple[int, int] | None:
    """The line and column just after the tag or comment that opens on line `first`, or None if nothing closes it."""
    if tag and (closed := SELF_CLOSED.match(lines[first])):
        return first, closed.end()
    closing = re.compile(f"</{tag}>" if tag else r"\*/ ?\}", re.IGNORECASE)
    self_closed, in_tag = None, bool(tag)
    for number in range(first, len(lines)):
        line = lines[number]
        again = OPENING.match(line) if number > first else None
        if (again and (again[1] or "").lower() == tag) or (tag and line.lstrip().startswith(FENCES)):
            break
        if found := closing.search(line):
            return number, found.end()
        if in_tag and line.rstrip().endswith(">"):
            self_closed, in_tag = (number, len(line)) if line.rstrip().endswith("/>") else None, False
        in_tag &= bool(line.strip())
    return self_closed
