"""The subcommands that a help text lists, with their aliases and the default one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pipeline.usage.help_layout import HelpEntry

WORD = r"[A-Za-z\d][\w.:-]*(?<![:.])"
# "add, a", "add|a", "add (a, new)", "query*", "auth:", each followed by arguments, a description or nothing
NAMES = re.compile(rf"({WORD}(?:(?:, ?| ?\| ?){WORD})*)(?: ?\(({WORD}(?:, ?{WORD})*)\))?(\*)?([:,]?)(?=\s|$)")
ARGUMENTS = re.compile(r"(?: (?:[<\[(-]\S*|\S*[>\]]|[A-Z][A-Z_.]*|\|))*(?:\s\s|\s- |$)")  # " <name> [dir]  "
COLUMNS = re.compile(r"[a-z][\w-]*+(?:  ++[a-z][\w-]*+)++")  # "add     list    remove"
OF_COMMANDS = re.compile(r"command(?![- ]line)|^topics$|^actions$")  # titles
# The title of some other list: "global options", "examples"
NOT_OF_COMMANDS = re.compile(r"option|flag|argument|variable|environment|example|value|format|exit|alias(?:es)?$")
STATED_ALIASES = re.compile(r"[\[(]alias(?:es)?: ([^\[\]()]+)[\])]")  # "[aliases: rm, del]"
IS_DEFAULT = re.compile(r"[\[(]default(?: command)?[\])]", re.IGNORECASE)  # "[default]", "(default command)"
NAMED_DEFAULT = re.compile(r"command[^\n]{0,40}\((?:by default|default:) ([\w-]+)\)")  # "command to run (default: x)"
CROWDED = 10  # characters; so long a name may leave only one space before its description


@dataclass
class Listing:
    names: dict[str, str] = field(default_factory=dict)  # each name and alias, to the name
    default: str | None = None
    own_forms: list[str] = field(default_factory=list)  # "kiln [file]", listed among the subcommands
    is_in_braces: bool = False


def read_listing(entries: list[HelpEntry], command: Sequence[str], takes_one: bool, braces: Sequence[str]) -> Listing:
    """The subcommands that a help text's entries list.

    `takes_one` says that a usage line shows a place for a subcommand, and `braces` are the names that it shows there.
    """
    listing = Listing({name: name for name in braces}, is_in_braces=bool(braces))
    titled = [entry for entry in entries if OF_COMMANDS.search(entry.title) and "example" not in entry.title]
    others = [entry for entry in entries if takes_one and not NOT_OF_COMMANDS.search(entry.title)]
    positional = [entry for entry in entries if takes_one and entry.title == "positional arguments"]
    under_a_label = [entry for entry in positional if entry.indent > positional[0].indent]
    is_titled = set(map(id, titled))
    for entry in (*titled, *(entry for entry in others if id(entry) not in is_titled), *under_a_label):
        if entry.indent or id(entry) in is_titled:
            _add(entry, command, listing, needs_description=id(entry) not in is_titled)
    for entry in entries:
        if (named := NAMED_DEFAULT.search(entry.line)) and named[1] in listing.names:
            listing.default = named[1]
    return listing


def _add(entry: HelpEntry, command: Sequence[str], listing: Listing, needs_description: bool) -> None:
    line = _without_own_name(entry.line, command)
    description = " ".join([line, *entry.below.values()])
    if line != entry.line and line[:1] in "[< ":
        listing.own_forms.append(" ".join([*command, line.split("  ")[0]]))
    if not needs_description and COLUMNS.fullmatch(line):
        listing.names |= {name: name for name in line.split()}
        return
    if not (found := NAMES.match(line)) or (needs_description and not ("  " in line or entry.below or found[4])):
        return
    names = re.findall(WORD, f"{found[1]} {found[2] or ''}")
    is_an_item = found[4] or ARGUMENTS.match(line, found.end()) or "  " in line
    is_crowded = len(found[0]) >= CROWDED or line[found.end() + 1 : found.end() + 2].isupper()
    if not is_an_item and not (entry.indent and is_crowded and not needs_description):
        return
    if "," in found[1] and found.end() == len(line) and (len(names) > 2 or found[4] or not entry.below):
        listing.names |= {name: name for name in re.findall(WORD, description)}  # "add, list, remove,"
        return
    name = max(re.findall(WORD, found[1]), key=len)
    if not name[0].isupper():
        aliases = re.findall(WORD, " ".join(STATED_ALIASES.findall(description)))
        listing.names |= dict.fromkeys([*names, *aliases], name)
        if found[3] or IS_DEFAULT.search(description):
            listing.default = name


def _without_own_name(line: str, command: Sequence[str]) -> str:
    """The line without the command's own name: "add <name>" for "kiln shelf add <name>" or "shelf add <name>"."""
    line = line.removeprefix("$ ")
    if page := re.fullmatch(rf"{re.escape('-'.join(command))}-({WORD})\(\d\)", line):  # "kiln-add(1)"
        return page[1]
    for start in range(len(command)):
        if line.startswith(own := " ".join(command[start:]) + " ") and (not start or line[len(own)] != " "):
            return line[len(own) :]
    return line
