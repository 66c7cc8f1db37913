"""What docs write around and into shell lines, rewritten in place so that a shell parser can read them.

Every rewrite keeps the length, so an offset in the result is an offset in the text given.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.patterns import regex

WILD = "%"  # fills a placeholder; to the shell it is a letter like any other
LONGEST_COMMAND = 8_000  # characters, with continued lines; parsing costs more than linear time on broken text
HEREDOC_LINES = 100  # how far its end is looked for; examples in docs are shorter
LINES_IN_QUOTES = 40  # a quote that stays open for longer is an apostrophe

# "$ ", "(venv) $ ", "me@host:~$ ", "PS C:\> ", "C:\> ". In a block that has one, the other lines are output.
PROMPT = regex(
    r"[ \t]*(?:\([\w.-]+\) ?)?(?:\[?[\w.-]+@[\w.-]+[^$#\n]{0,80}[$#]|[~/][\w/.~-]* ?\$"
    r"|[$❯➜]|PS[^>\n]{0,80}>|\w:\\[^>\n]{0,80}>)"
    r"[ \t]+(?![\w-]+: )"
)
# "> ", "% ". These mark output too, so they are prompts only where a block starts with one.
FAINT_PROMPT = regex(r"[ \t]*(?:>|%(?! [\w-]+(?:,.*)?\s*$))[ \t]+")
SECOND_PROMPT = regex(r"[ \t]*(?:\w*>+|\.\.\.|…|∙) ")  # before a continued line: "> ", "... ", "quote> "
COMMENT_OR_BLANK = regex(r"\s*(?:#|//|$)")  # "# why", "// why", or an empty line
# What else may stand before a command: "- run: ", "RUN --mount=x ", "> ", navi's "$ name: " and "% tag", "@", "then "
LEAD_IN = regex(
    r"[ \t]*(?:(?:- +)?(?P<key>run|script|command|cmd|entry): +(?:>[+-]?(?!\S))?|\$ [\w-]+: "
    r"|% [\w-]+(?:,.*)?\s*$|[>%-] +|[@!](?=\w)|(?P<image>RUN|CMD|ENTRYPOINT) +(?:--\S+ +)*)?"
    r"(?:(?:if|then|elif|else|while|until|do|!) +)*"
)
FOLDED = regex(r": +[^\s|#&]")  # after YAML's key, a value that deeper lines go on with: ": >", ": kiln fire"
CONTINUED = regex(r"(?:\\|(?<= )[`^])(?:[ \t]*|[ \t]+#.*)$")  # "\" at a line's end; "`" and "^" on Windows
HEREDOC = regex(r"(?<!<)<<-? ?['\"]?([A-Za-z_]\w*)")  # "<<EOF"
CLOSED = regex(r"""(?:\\.|"(?:\\.|[^"\\])*+"|'[^']*+'|(?<!\S)#.*|[^\\"'])*+""")  # up to a quote that stays open
QUOTED = r"""(?P<quoted>'[^']*+'|"(?:\\.|[^"\\])*+")"""
IN_QUOTES = r"\$?\{\{.{1,200}?\}\}+|<[A-Za-z][^<>\n]{0,80}(?<! )>"  # "{{name}}", "${{ env.X }}", "<name>"
NOTATION = regex(
    rf"{QUOTED}"
    r"|(?<!\S)\{\{\[(?P<others>[^\[\]{}]{1,200})\|(?P<last>[^\[\]{}|]{1,200})\]\}\}(?!\S)"  # "{{[-a|--all]}}"
    rf"|(?P<wild>{IN_QUOTES}|<\.\.\.>|\.\.\.+|…"
    r"|(?<![\[$])\[(?![\s\[])(?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){1,300}+\]"  # "[FILE]", "[--cone <N>]"
    r"|(?<![^\s=])[({][^(){}\n$]{1,200}?[|,][^(){}\n$]{1,200}[)}]"  # "(a | b)", "{a,b}"
    r"|(?<![^\s=])[\w.-]++(?:\|[\w.-]++)++"  # "slow|fast"
    r"|(?<!\S)-[\w-]++(?:(?:, ?| ?/ ?| \| )--?\w[\w-]*+)++"  # "-a, --all", "-a/--all"
    r"|“[^“”\n]{0,200}”|‘[^‘’\n]{0,200}’)"
    r"|(?P<remark>(?:(?<=\s)(?:#|// |[→⇒←] |[-=]+> |<-+ |[–—] |- (?=[A-Z][a-z]* [a-z])|\([A-Za-z]+[ )])"
    r"|(?<=\S\s)\s+(?=[A-Z][a-z]+ [a-z]))[^\n]*)"  # "# why", "→ what it does", "  Fires the load"
)
PLACEHOLDER = regex(IN_QUOTES)  # "<name>", "{{name}}"
OPTION = regex(r"(?<![^\s\[(|,/{])--?[A-Za-z][\w-]*+")  # each of the two in "[-a|--all]"
NOT_ASCII = regex(r"[^\t\n -~]")


class ShellLine(NamedTuple):
    first: int  # the index of its first line
    parts: list[str]  # its lines, with the prompt and the joints between them blanked
    output: int  # how many lines below it are its output, or a here-document

    @property
    def command(self) -> str:
        """Its lines as one, with what leads in to the command blanked as well."""
        line = " ".join(self.parts)
        lead = _lead_in(line)
        line = line[lead.end() :].rjust(len(line))
        return _unwrapped(line) if lead["key"] or lead["image"] else line


def shell_lines(written: Sequence[str], is_a_script: bool = False) -> Iterator[ShellLine]:
    """The command lines among the lines of a block. Comments and blank lines come out as they are.

    A script has no prompts, and so no output.
    """
    lines = [line.replace("\r", " ").replace("\xa0", " ").replace("\ufeff", " ") for line in written]
    opening = next((line for line in lines if not COMMENT_OR_BLANK.match(line)), "")
    prompt = PROMPT if any(map(PROMPT.match, lines)) else FAINT_PROMPT if FAINT_PROMPT.match(opening) else None
    at, prompt = 0, None if is_a_script else prompt
    while at < len(lines):
        shown = prompt.match(lines[at]) if prompt else None
        if COMMENT_OR_BLANK.match(lines[at]) or (prompt and not shown):
            yield from [ShellLine(at, [lines[at]], 0)] if COMMENT_OR_BLANK.match(lines[at]) else []
            at += 1
            continue
        parts = _parts(lines, at, shown.end() if shown else 0)
        below = end = at + len(parts)
        end += _heredoc_length(" ".join(parts), lines, below)
        while prompt and end < len(lines) and not (prompt.match(lines[end]) or COMMENT_OR_BLANK.match(lines[end])):
            end += 1
        yield ShellLine(at, parts, end - below)
        at = end


def _lead_in(line: str) -> re.Match[str]:
    return next(LEAD_IN.finditer(line))  # all of it is optional


def _parts(lines: list[str], first: int, skip: int) -> list[str]:
    """The lines that the command at `first` takes. Its prompt is `skip` characters long."""
    parts, at = [lines[first][skip:].rjust(len(lines[first]))], first + 1
    lead = _lead_in(parts[0])
    while at < len(lines):
        is_deeper = lead["key"] and len(lines[at]) - len(lines[at].lstrip()) > lead.start("key")
        is_folded = is_deeper and FOLDED.match(parts[0], lead.end("key")) and not COMMENT_OR_BLANK.match(lines[at])
        if joint := CONTINUED.search(parts[-1]) if len(parts[-1]) <= LONGEST_COMMAND else None:
            parts[-1] = parts[-1][: joint.start()].ljust(len(parts[-1]))
        elif not is_folded:
            break
        second = SECOND_PROMPT.match(lines[at]) if skip else None
        parts.append(lines[at][second.end() :].rjust(len(lines[at])) if second else lines[at])
        at += 1
    line = " ".join(parts)
    return parts + (_lines_in_quotes(line, lines[at : at + LINES_IN_QUOTES]) if "'" in line or '"' in line else [])


def _heredoc_length(line: str, lines: list[str], first: int) -> int:
    """How many lines from `first` on are the text of a here-document that `line` opens."""
    opened = HEREDOC.search(line)
    if not opened or line[_lead_in(line).end() :].startswith("<<"):  # under a bare "RUN <<EOF", they are commands
        return 0
    body = [each.strip() for each in lines[first : first + HEREDOC_LINES]]
    return body.index(opened[1]) + 1 if opened[1] in body else 0


def _lines_in_quotes(line: str, following: list[str]) -> list[str]:
    """The further lines that a quoted word takes, if one opens in `line` and closes in them."""
    closed = CLOSED.match(line)
    at = closed.end() if closed else 0
    if at < len(line) and line[at - 1 : at] in " =":
        for count, other in enumerate(following, 1):
            if line[at] in other:
                return following[:count]
    return []


def _unwrapped(line: str) -> str:
    """The command in YAML's `"kiln fire"` or in a list such as `["kiln", "fire"]`."""
    text = line.strip()
    if text.startswith('["') and text.endswith("]"):
        return re.sub(r'("[^"]*")|[\[\],]', lambda found: found[1] or " ", line)
    if text[:1] in ("'", '"') and text.count(text[0]) == 2 and text[-1] == text[0]:
        return line.replace(text[0], " ")
    return line


@lru_cache(maxsize=2**14)  # a line is read roughly, and then with the parser
def masked(line: str) -> tuple[str, list[tuple[int, str]]]:
    """The line in ASCII with its placeholders filled and its remarks blanked, and the options that those hid."""
    hidden: list[tuple[int, str]] = []

    def mask(found: re.Match[str]) -> str:
        if found["quoted"]:
            return PLACEHOLDER.sub(lambda inner: WILD * len(inner[0]), found[0])
        if found["remark"]:
            return " " * len(found[0])
        if found["last"] or found[0][0] in "[(-":
            end = found.end("others" if found["last"] else 0)
            hidden.extend((name.start(), name[0]) for name in OPTION.finditer(line, found.start(), end))
        return (found["last"] + "   ").rjust(len(found[0])) if found["last"] else WILD * len(found[0])

    return NOT_ASCII.sub("_", NOTATION.sub(mask, line.replace(WILD, "_"))), hidden
