"""Which names a block defines: the first cell of a row, a heading, a term, the lead of a list item."""

import re
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.read.keys import CHORD, key_named
from pipeline.read.names import INI_SECTION, Name, Type, flags_in, is_distinctive, names_in
from pipeline.read.passages import Block, Cell, Shape

# One name as docs write it: in backticks, a chord, a two-word key, or a bare word
LITERAL = regex(rf"`([^`]+)`|({CHORD.pattern}|page (?:up|down)\b|\w+ arrow\b|[^\s`,|()]*[^\s`,|():;.])", re.IGNORECASE)
# What may follow a name and still belong to it: " <path>", "=WHEN", " `[level]`", " FILE", " {a,b}"
ARGUMENT = regex(
    r" ?`[<\[{=][^`]*`| ?<[^<>]*>\.*| ?\[[^\[\]]*\]\.*| ?\{[^{}]*\}|=[^\s,:]+"
    r"|(?: |(?<=`))[A-Z](?:[A-Z_=.-]+\b|(?=[,:]|$))| ?\.\.\."
)
BETWEEN = regex(
    r" ?[,/|·] ?(?:or |and )?| (?:or|and) | \((?:or )?(?=`[^`]+`\))| (?=`?-{1,2}\w)"
    r"|(?<=`) (?=`[^`]*\+|`[A-Z]|`\w+` with )"
)  # -a, --all
# Between a lead and its text: ": ", " - "
SEPARATOR = regex(r"\)? ?(?::|[—–→]|=>|->|-{1,2}(?= ))\s*|\)? ?(?=[(\[])| (?=with (?:a )?default)|\)?\.?$")
# At the end of a term: "--soak <int> (default 20)"
TERM_REMARK = regex(r"[; ] ?[(\[]?(?:default|deprecated|required|experimental)\b", re.IGNORECASE)
FIELD_NAME = regex(r"(?:default|type):")  # in a field list, whose next block is its value
ICON = regex("^[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f? (?=`)")  # an emoji before a name
BARE_COMMAND = regex(r"^[a-z][\w-]*+(?: [a-z][\w-]*+){1,2}(?= [-–—] )")  # "tool sync - Sync it", once a link
ASIDE = regex(r" \([^()]*\)$")  # "Home (no Shift)"
TYPE_WORD = regex(r" (?:string|u?int|float|bool|duration|number)\w*", re.IGNORECASE)  # "--cones int"
# After a name in a heading: "--soak deprecated"
BADGE = regex(r" (?:deprecated|removed|experimental|beta|new|required|optional)\b.{0,30}", re.IGNORECASE)
SPELLINGS = regex(r"[a-z][\w-]*+(?:\|[a-z][\w-]*+)++(?= |$)")  # "install|add <name>"
CODE_SPAN = regex(r"`([^`]+)`")
TICK = regex(r"[✓✔✅x]|yes|true", re.IGNORECASE)  # a cell that says yes: "✓", "yes"
EMPTY_CELL = regex(r"[`\s]*(?:[—–-]*|n/a)[`\s]*", re.IGNORECASE)  # "—", "n/a"

KEYS = regex(r"shortcut|keybind|hotkey|keystroke|binding|^(?:default )?keys?$")  # a column or heading
# The title of a column that holds names: "flag", "default binding"
NAME_COLUMN = regex(r"alias|\bcli\b|short|long|flag|option$|setting|variable|command|action|^name|^key|binding|path")
ALIAS_COLUMN = regex(r"alias|short(?!cut)|long")  # "aliases", "short form"
# A title over commands: "Available subcommands", but not "Command line"
COMMANDS = regex(r"\b(?:sub)?commands?\b(?![ -]line)", re.IGNORECASE)
# A title over flags: "Global flags", "Command-line options"
FLAGS = regex(r"\bflags?\b|command[ -]line (?:option|argument)|\bcli option", re.IGNORECASE)
NOT_COMMANDS = regex(r"slash|option|flag|argument|tui|key", re.IGNORECASE)  # "Slash commands", "Command options"
LONGEST_HEAD = 400  # characters; nothing longer is a list of names


class Head(NamedTuple):
    names: tuple[Name, ...]
    signature: str  # the names as written, with their arguments
    rest: tuple[Cell, ...]  # what else the block says
    whole: bool = True  # false for a heading that only includes the name


def head_of(block: Block, heading: str) -> Head | None:
    """The names that a block defines, with its other text, or None.

    `heading` is the nearest one above the block, which may say what kind of names are listed.
    """
    if block.shape is Shape.ROW:
        return _row_head(block.cells, heading)
    if block.shape is Shape.HEADING:
        return _heading_head(block.text, heading)
    if block.shape is Shape.CODE or FIELD_NAME.fullmatch(block.text):
        return None
    text = ICON.sub("", block.text)
    if block.shape is Shape.ITEM and COMMANDS.search(heading):
        text = BARE_COMMAND.sub(r"`\g<0>`", text)
    names, end = _leading_names(text, heading if block.shape is not Shape.TEXT else "")
    if not names:
        return None
    separator = SEPARATOR.match(text, end)
    marked = text.startswith("`") or (names[0].type is not Type.WORD and is_distinctive(names[0]))
    if block.shape is Shape.TERM and marked and names[0].type is Type.FLAG:
        return _flag_term(text, names)
    # In a paragraph, flags with no mark after them head an entry only if a new sentence follows: "-s, --soak Hold it"
    is_man_page_entry = len(names) > 1 and names[0].type is Type.FLAG and text[end:].lstrip()[:1].isupper()
    if not (separator or is_man_page_entry or (marked and block.shape is not Shape.TEXT)):
        return None
    rest = text[separator.end() if separator else end :].strip()
    if block.shape is Shape.TEXT and not rest and (text.endswith(".") or names[0].type is Type.PATH):
        return None  # the end of a sentence, or the caption of a listing
    return Head(names, text[:end], (Cell("", rest),) if rest else ())


def _flag_term(text: str, names: tuple[Name, ...]) -> Head:
    """The head of a flag's term. All is signature, but for a remark at its end: "--soak <int> (default 20)"."""
    remark = TERM_REMARK.search(text, 0, LONGEST_HEAD)
    signature = text[: remark.start()] + "`" * (text.count("`", 0, remark.start()) % 2) if remark else text
    rest = (Cell("", text[remark.start() :].replace("`", "").strip("; ")),) if remark else ()
    return Head(tuple(flags_in(signature.lstrip("`"))) or names, signature, rest)


def _heading_head(text: str, above: str) -> Head | None:
    if INI_SECTION.match(text):
        return Head(tuple(names_in(text)), text, ())
    names, end = _leading_names(text, above)
    if names and SEPARATOR.match(text, end):
        plain_word = names[0].type is Type.WORD and not text.startswith("`") and not is_distinctive(names[0])
        rest = text[end:].lstrip(":—–-) ")
        return Head(names, text[:end], (Cell("", rest),) if rest else (), whole=not plain_word)
    if names and names[0].type is Type.FLAG and TYPE_WORD.fullmatch(text, end):
        return Head(names, text, ())
    if names and is_distinctive(names[0]) and BADGE.fullmatch(text, end):
        return Head(names, text[:end], (Cell("", text[end:].strip()),))
    if text[:1].islower() and (names := tuple(names_in(text.replace("`", "")))):
        return Head(_in_context(names, above), text, ())
    literals = CODE_SPAN.findall(text) or [
        word.strip("(),:") for word in text.split() if word[:2] in ("--", "(/", "(-")
    ]
    inside = [name for literal in literals for name in names_in(literal) if is_distinctive(name)]
    return Head(tuple(inside), "", (), whole=False) if inside else None


def _row_head(cells: tuple[Cell, ...], heading: str) -> Head | None:
    names: list[Name] = []
    signatures: list[str] = []
    rest: list[Cell] = []
    for number, cell in enumerate(cells):
        if EMPTY_CELL.fullmatch(cell.text):
            continue
        found = _cell_names(cell, heading, number == 0) if number == 0 or NAME_COLUMN.search(cell.column) else None
        if not found:
            rest.append(Cell("", "Deprecated.") if cell.column == "deprecated" and TICK.match(cell.text) else cell)
            continue
        if ALIAS_COLUMN.search(cell.column) and names and names[0].type is Type.FLAG:
            found = found._replace(names=tuple(_as_flag(name) for name in found.names))
        if names and found.names[0].type is not names[0].type:
            rest.append(cell)  # a key's action, or a flag's variable, is also something said of it
        else:
            signatures.append(found.signature)
            rest += found.rest
        names += found.names
    return Head(tuple(dict.fromkeys(names)), ", ".join(signatures), tuple(rest)) if names else None


def _context_of(column: str, heading: str, first: bool) -> str:
    """The titles that may say what kind of names a column holds."""
    if column == "action" or not (first or KEYS.search(column)):
        return ""
    return column if KEYS.search(column) or FLAGS.search(column) else f"{column} {heading}"


def _cell_names(cell: Cell, heading: str, first: bool) -> Head | None:
    context = _context_of(cell.column, heading, first)
    names, end = _leading_names(cell.text, context)
    rest = cell.text[end:].strip(") ")
    is_marked = cell.text.startswith(("`", "--")) or len(names) > 1
    if not names or (rest and not (rest.startswith(("(", "[")) or (first and is_marked))):
        return None
    return Head(names, cell.text[:end] or cell.text, (Cell(cell.column, rest),) if rest else ())


def _leading_names(text: str, context: str) -> tuple[tuple[Name, ...], int]:
    """The names with which a text starts, and where they end."""
    keys_listed = bool(KEYS.search(context.lower()))
    names: list[Name] = []
    at = end = 0
    while at < LONGEST_HEAD and (literal := LITERAL.match(text, at)):
        chord = CHORD.match(text, at + 1) if literal[1] else None
        chord = chord if chord and chord.end() > literal.end() else None  # `Ctrl`+`C` runs over several spans
        found = _literal_names(chord[0] if chord else literal[1] or literal[2], bool(literal[1]), keys_listed)
        if not found or (names and not literal[1] and found[0].type is not names[0].type):
            break
        names += found
        end = max(literal.end(), chord.end() + text.startswith("`", chord.end()) if chord else 0)
        while argument := ARGUMENT.match(text, end):
            end = argument.end()
        if not (between := BETWEEN.match(text, end)):
            break
        at = between.end()
    return _in_context(tuple(dict.fromkeys(names)), context), end


def _literal_names(literal: str, marked: bool, keys_listed: bool) -> list[Name]:
    if keys_listed and (key := key_named(ASIDE.sub("", literal))):
        return [Name(Type.KEY, key)]
    found = names_in(literal)
    if spellings := SPELLINGS.match(literal):
        return [Name(Type.WORD, word) for word in spellings[0].split("|")]
    if marked and found and found[0].type in (Type.COMMAND, Type.WORD, Type.SLASH) and ", " in literal:
        found = [name for piece in literal.split(", ") for name in names_in(piece)] or found  # `list, ls`
    if marked or not found or is_distinctive(found[0]):
        return found
    return found if found[0].type is Type.WORD and literal[0].islower() else []


def _in_context(names: tuple[Name, ...], context: str) -> tuple[Name, ...]:
    """The names, with bare words made subcommands under a title such as "Commands", and flags under "Flags"."""
    if not names or names[0].type not in (Type.WORD, Type.COMMAND, Type.KEY) or not context:
        return names
    if COMMANDS.search(context) and not NOT_COMMANDS.search(context) and names[0].text[:2].islower():
        return tuple(Name(Type.SUBCOMMAND, name.text) if name.text[0].islower() else name for name in names)
    return tuple(map(_as_flag, names)) if FLAGS.search(context) and names[0].type is Type.WORD else names


def _as_flag(name: Name) -> Name:
    if name.type not in (Type.WORD, Type.KEY) or not name.text.replace("-", "").isalnum() or not name.text.islower():
        return name
    return Name(Type.FLAG, ("--" if len(name.text) > 1 else "-") + name.text)
