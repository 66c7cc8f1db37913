"""A help text or a printed man page to a Usage: its options, its operands, and the subcommands that it lists."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pipeline.patterns import regex
from pipeline.usage.grammar import Habits, Operand, Option, Usage
from pipeline.usage.help_layout import HelpEntry, Layout, read_layout
from pipeline.usage.option_entries import TYPE_TAG, merged, read_option, split_option
from pipeline.usage.synopsis import ANY_SUBCOMMAND, LITERAL, Synopsis, read_synopsis

OPTION_IN_TEXT = regex(r"(?<![\w-])(?:--\w[\w-]*|-[A-Za-z\d][\w-]*)")  # "--out", "-v"
INHERITED = regex(r"global|inherited|general|common")  # in a title
OWN_ALIASES = regex(r"alias(?:es)?: (.+)", re.IGNORECASE)  # "aliases: burn, f"
OPERAND_CHOICES = regex(r"\[possible values: ([^\[\]]+)\]")  # "[possible values: slow, fast]"
# Help that admits to more: "not the full help", "--help-all", 'Use "x options" for a list of global options'
MORE_OPTIONS = regex(
    r"not the full help|--help[ =-](?:all|full|long|verbose|extra)\b|--(?:long|full|all)-?help|help flags"
    r"|\b(?:for|see|show|list|print)s? (?:\w+ ){0,3}(?:all|more|global|advanced|full list of|complete list of) "
    r"(?:[\w-]+ ){0,2}(?-i:options|flags)|(?:common(?:ly used)?|most used|useful) (?:options|flags) (?:are|include)"
    r"|--help (?-i:options|<\w+>)|\s--<\w+>|\s--?\*\s|\s-hh\b|\s--[\w-]+-options (?:print|show|list|display)",
    re.IGNORECASE,
)
# "These are common Git commands", "See all commands with --list", "More commands are available"
MORE_SUBCOMMANDS = regex(
    r"\b(?:common(?:ly used)?|most used|popular|frequently used) (?:\w+ )?(?-i:commands)"
    r"|\b(?:see|list|show)s? (?:\w+ ){0,2}(?:all|available|installed) (?:\w+ )?(?:sub)?commands|more commands",
    re.IGNORECASE,
)
FOR_THE_SUBCOMMAND = regex(r"arg|param|command|opt|flag|\.\.\.", re.IGNORECASE)  # "[ARGS]" in "[COMMAND] [ARGS]"
OPTIONS_OF_SUBCOMMANDS = regex(r"^\S+ <command> \[options\]")  # the program itself has none
SPELLED_OUT = regex(r"\[-h\]|\[--help\]")  # a usage line that names every option
# A usage line of a kind that shows every operand: "kiln [OPTIONS] FILE", "kiln FILE [flags]"
NAMES_ITS_OPERANDS = regex(r"\[OPTIONS?\b|[A-Z>\]] \[flags\]$|\[options\] <\w+>(?: \[\w+\])*$")
# A usage line of a strict parser: "kiln [OPTIONS] <COMMAND>"
COUNTS_OPERANDS = regex(r"\[OPTIONS?(?:\.\.\.)?\]| <COMMAND>")
# A type in the place of a value's name: "string", "int64", "duration"
TYPE_NAME = regex(r"string(?:s|Array|Slice|ToString)?|u?int(?:32|64|s)?|duration|float(?:32|64)|list|value")
WORD = r"[A-Za-z\d][\w.:-]*(?<![:.])"
# "add, a", "add|a", "add/a", "add (a, new)", "query*", "auth:", each followed by arguments, a description or nothing
NAMES = regex(rf"({WORD}(?:(?:, ?| ?\| ?|/){WORD})*)(?: ?\(({WORD}(?:, ?{WORD})*)\))?(\*)?([:,]?)(?=\s|$)")
ARGUMENTS = regex(r"(?: (?:[<\[(-]\S*|\S*[>\]]|[A-Z][A-Z_.]*|\|))*(?:\s\s|$)")  # " <name> [dir]  "
LEADER = regex(r" (?:-|\.{4,}) ")  # in "add - Add one" and "add ..... Add one"
COLUMNS = regex(r"[a-z][\w-]*+(?:  ++[a-z][\w-]*+)++")  # "add     list    remove"
OF_COMMANDS = regex(r"command(?![- ]line)|^topics$|^actions$")  # titles
# The title of some other list: "global options", "examples"
NOT_OF_COMMANDS = regex(r"option|flag|positionals|variable|environ|example|value|format|exit|alias(?:es)?$")
STATED_ALIASES = regex(r"[\[(]alias(?:es)?: ([^\[\]()]+)[\])]")  # "[aliases: rm, del]"
IS_DEFAULT = regex(r"[\[(]default(?: command)?[\])]", re.IGNORECASE)  # "[default]", "(default command)"
NAMED_DEFAULT = regex(r"command[^\n]{0,40}\((?:by default|default:) ([\w-]+)\)")  # "command to run (default: x)"
CROWDED = 10  # characters; so long a name may leave only one space before its description


@dataclass
class Listing:
    names: dict[str, str] = field(default_factory=dict)  # each name and alias, to the name
    default: str | None = None
    own_forms: list[str] = field(default_factory=list)  # "kiln [file]", listed among the subcommands
    is_in_braces: bool = False


def read_usage(text: str, command: Sequence[str]) -> Usage:
    """The Usage in what `command` printed for --help, or in its man page.

    `command` is such as ("kiln", "log"). Text that is no help gives a Usage that finds no fault in any line.
    """
    layout = read_layout(text)
    defined = _defined_options(layout)
    synopses = [read_synopsis(line, command, defined) for line in layout.usage_lines]
    listing = _listing(layout, synopses, command)
    synopses += [read_synopsis(line, command, defined) for line in listing.own_forms]
    habits = _habits(layout, defined, listing)
    options = _all_options(layout, defined, synopses, habits)
    prose = " ".join(layout.text.split())
    is_spelled_out = habits.is_strict and not any(synopsis.shows_any_options for synopsis in synopses)
    lists_options = bool(defined.keys() - {"-h", "--help"}) or is_spelled_out or (bool(defined) and bool(synopses))
    lists_options |= bool(listing.names) and bool(OPTIONS_OF_SUBCOMMANDS.search(" ".join(layout.usage_lines)))
    is_a_selection = any(entry.title == "options" and entry.line.startswith("[-") for entry in layout.entries)
    admits_more = is_a_selection or bool(MORE_OPTIONS.search(prose) and not layout.is_man_page)
    shows_its_default = TYPE_TAG.search(layout.text)  # such help lists the default subcommand's options as its own
    told = " ".join([*layout.titles.values(), *(entry.whole for entry in layout.entries if not entry.is_option)])
    return Usage(
        lines=tuple(layout.usage_lines),
        options=options,
        forms=_forms(layout, synopses, listing),
        exclusive=tuple(synopses[0].exclusive) if habits.is_strict and len(synopses) == 1 else (),
        subcommands=listing.names,
        default_subcommand=None if shows_its_default else listing.default,
        aliases=_own_aliases(layout, synopses, command),
        mentioned=_mentioned(prose, command),
        has_more_options=admits_more or not lists_options,
        has_more_inherited=admits_more and not listing.default,  # or it speaks of that one's options
        has_more_subcommands=layout.is_man_page or bool(MORE_SUBCOMMANDS.search(told) and not listing.is_in_braces),
        habits=habits,
    )


def _defined_options(layout: Layout) -> dict[str, Option]:
    """The options that have an entry, by each of their names."""
    defined: dict[str, Option] = {}
    for entry in layout.entries:
        line = re.sub(r"^\+\w+, ", "", entry.line)
        if entry.is_option and "example" not in entry.title and (option := read_option(line, [*entry.below.values()])):
            option = replace(option, is_inherited=bool(INHERITED.search(entry.title)))
            for name in option.names:
                known = defined.get(name)
                defined[name] = replace(merged(known, option), names=known.names) if known else option
    return defined


def _all_options(
    layout: Layout, defined: dict[str, Option], synopses: list[Synopsis], habits: Habits
) -> tuple[Option, ...]:
    """The options that have an entry, and those that only a usage line shows."""
    tags_values = bool(TYPE_TAG.search(layout.text))
    shows_values = habits.is_strict or any(option.most for option in defined.values())
    tagged = {name for e in layout.entries if TYPE_TAG.search(e.whole) for name in split_option(e.line)[0]}
    shown: dict[str, Option] = {}
    for option in (option for synopsis in synopses for option in synopsis.options):
        shown[option.name] = merged(shown[option.name], option) if option.name in shown else option
    needed = [{option.name for option in synopsis.options if option.is_required} for synopsis in synopses]
    required = set.intersection(*needed) if needed else set()
    options = []
    for name, option in defined.items():
        is_untold = not shows_values or (tags_values and tagged.isdisjoint(option.names))
        is_at_odds = any(shown[other].most for other in option.names if other in shown)
        option = replace(
            option,
            names=tuple(other for other in option.names if defined[other] is option) or (name,),
            is_vague=option.is_vague or (not option.most and (is_untold or is_at_odds)),
            is_required=option.is_required or (habits.is_strict and not required.isdisjoint(option.names)),
        )
        options.append(option)
    for name, option in shown.items():
        is_a_cluster = re.fullmatch(r"-\w{2,}", name) and not option.most and not habits.ignores_dash_count  # [-abc]
        names = [name, *(f"-{letter}" for letter in name[1:])] if is_a_cluster else [name]
        vague = replace(option, is_vague=not habits.is_strict, is_required=name in required)
        options += [replace(vague, names=(name,)) for name in names if name not in defined]
    return tuple(dict.fromkeys(options))


def _forms(layout: Layout, synopses: list[Synopsis], listing: Listing) -> tuple[tuple[Operand, ...], ...]:
    stated = {
        entry.line.split()[0].strip("<>[]."): tuple(found[1].split(", "))
        for entry in layout.entries
        if entry.title == "arguments" and (found := OPERAND_CHOICES.search(entry.whole))
    }
    forms = []
    for synopsis in synopses:
        operands = [replace(o, choices=o.choices or stated.get(o.name.strip("<>[]."), ())) for o in synopsis.operands]
        first = operands[0] if operands else Operand("")
        names_one = not listing.names.keys().isdisjoint((first.name, *first.choices))
        if not (names_one or (listing.names and ANY_SUBCOMMAND.fullmatch(first.name))):
            forms.append(tuple(operands))
        elif not first.is_required and operands[1:] and not FOR_THE_SUBCOMMAND.search(operands[1].name):
            forms.append(tuple(operands[1:]))  # "[command] [prompt]"
    return tuple(forms)


def _habits(layout: Layout, defined: dict[str, Option], listing: Listing) -> Habits:
    usage = " ".join(layout.usage_lines)
    is_spelled_out = bool(SPELLED_OUT.search(usage)) and "--help" in defined
    names_types = any(TYPE_NAME.fullmatch(option.value_name) for option in defined.values()) and not is_spelled_out
    one_dash = sum(len(name) > 2 and name[1] != "-" for name in defined)
    two_dashes = sum(name.startswith("--") for name in defined)
    joins_values = any(re.match(r"(?:-\w, )?--[\w-]+\[?=[A-Z]", entry.line) for entry in layout.entries)
    counts = bool(COUNTS_OPERANDS.search(usage)) and not names_types
    return Habits(
        is_strict=(is_spelled_out or counts) and not layout.is_man_page and one_dash <= two_dashes,
        counts_operands=(is_spelled_out or bool(NAMES_ITS_OPERANDS.search(usage))) and not layout.is_man_page,
        abbreviates=is_spelled_out or joins_values or layout.is_man_page,
        ignores_dash_count=one_dash > two_dashes,
        shares_options="[options] [command]" in usage,
        lists_every_alias=listing.is_in_braces,
        lists_long_aliases=any(alias != name and len(alias) > 1 for alias, name in listing.names.items()),
        ignores_case=not names_types,
    )


def _own_aliases(layout: Layout, synopses: list[Synopsis], command: Sequence[str]) -> tuple[str, ...]:
    """The command's other names, from "aliases: a, b", a list under "Aliases", or "Usage: kiln install|i"."""
    aliases = [alias for synopsis in synopses for alias in synopsis.aliases]
    for entry in layout.entries:
        stated = OWN_ALIASES.match(entry.line)
        if stated or (entry.title in ("alias", "aliases") and (entry.indent or ", " in entry.line)):
            spellings = (re.findall(WORD, part) for part in (stated[1] if stated else entry.line).split(","))
            aliases += [words[-1] for words in spellings if words]
    return tuple(alias for alias in dict.fromkeys(aliases) if alias != command[-1])


def _mentioned(prose: str, command: Sequence[str]) -> frozenset[str]:
    """Every option that the text names, and each word that it shows after the command in code or quotes."""
    own = re.escape(" ".join(command))
    after = re.findall(rf"(?:[`'\"]|\$ ){own} ({WORD})", prose)
    return frozenset([*OPTION_IN_TEXT.findall(prose), *after])


def _listing(layout: Layout, synopses: list[Synopsis], command: Sequence[str]) -> Listing:
    """The subcommands in the help's entries, in "{add,list} ...", and in usage lines that each show one."""
    shown = synopses[0].operands if synopses else []
    is_alone = len(command) == len(shown) == 1  # a program that takes nothing else may leave the dots out
    braces = next((each.choices for each in shown if each.name[0] == "{" and (each.repeats or is_alone)), ())
    listing = Listing({name: name for name in braces}, is_in_braces=bool(braces))
    takes_one = braces or any(ANY_SUBCOMMAND.fullmatch(each.name) for line in synopses for each in line.operands)
    operands = {each.name.strip("<>[].") for line in synopses for each in line.operands}
    for entry in layout.entries:
        is_titled = OF_COMMANDS.search(entry.title) and "example" not in entry.title
        is_placed = (entry.indent or "  " in entry.line) and not NOT_OF_COMMANDS.search(entry.title)
        if is_titled or (takes_one and is_placed and entry.line.split()[0] not in operands):
            _add(entry, command, listing, needs_description=not is_titled)
    if len(set(listing.names.values())) == 1 and not any(OF_COMMANDS.search(each.title) for each in layout.entries):
        listing.names = {name: name for name in braces}  # one entry is no list
    defaults = (named[1] for entry in layout.entries if (named := NAMED_DEFAULT.search(entry.line)))
    listing.default = next((name for name in defaults if name in listing.names), listing.default)
    firsts = [synopsis.operands[0] for synopsis in synopses if synopsis.operands]
    literals = [first.name for first in firsts if LITERAL.fullmatch(first.name) and first.is_required]
    if len(set(literals)) > 1 and not layout.is_man_page:
        listing.names = {name: name for literal in literals for name in literal.split("|")} | listing.names
    return listing


def _add(entry: HelpEntry, command: Sequence[str], listing: Listing, needs_description: bool) -> None:
    line = _without_own_name(entry.line, command)
    description = " ".join([line, *entry.below.values()])
    if line != entry.line and line[:1] in "[< ":
        listing.own_forms.append(" ".join([*command, line.split("  ")[0]]))
    if not needs_description and COLUMNS.fullmatch(line):
        listing.names |= {name: name for name in line.split()}
        return
    line = LEADER.sub("  ", line, 1)
    if not (found := NAMES.match(line)) or (
        needs_description and not ("  " in line or entry.below or found[2] or found[4])
    ):
        return
    names = re.findall(WORD, f"{found[1]} {found[2] or ''}")
    is_an_item = found[2] or found[4] or ARGUMENTS.match(line, found.end()) or "  " in line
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
    line = re.sub(r"^[$*•-] ", "", line)  # a prompt or a bullet
    if page := re.fullmatch(rf"{re.escape('-'.join(command))}-({WORD})\(\d\)", line):  # "kiln-add(1)"
        return page[1]
    for start in range(len(command)):
        if line.startswith(own := " ".join(command[start:]) + " ") and (not start or line[len(own)] != " "):
            return line[len(own) :]
    return line
