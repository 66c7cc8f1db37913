"""What one command accepts, as its help tells it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

MANY = 1_000_000  # as many as are given: "FILE..."

CommandPath = tuple[str, ...]  # the words after the program: ("log", "list"); () is the program itself


@dataclass(frozen=True)
class Option:
    names: tuple[str, ...]  # ("-o", "--out")
    least: int = 0  # values that it needs
    most: int = 0  # values that it takes
    value_name: str = ""  # "<FILE>"
    choices: tuple[str, ...] = ()
    is_attached: bool = False  # a value must be joined to the name: "--color[=WHEN]"
    is_vague: bool = False  # help does not show whether it takes a value
    is_required: bool = False
    is_inherited: bool = False  # listed as global: it may stand anywhere in the line

    @property
    def name(self) -> str:
        return max(self.names, key=len)


@dataclass(frozen=True)
class Operand:
    name: str
    is_required: bool = True
    repeats: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Habits:
    """How the command's parser behaves, as far as the shape of its help shows."""

    is_strict: bool = False  # it keeps each option to its command, and refuses "--switch=true"
    counts_operands: bool = False  # its usage lines show every operand that it takes
    abbreviates: bool = False  # "--verb" is "--verbose"
    ignores_dash_count: bool = False  # "-json" is "--json"
    shares_options: bool = False  # its subcommands take its options, and do not list them
    lists_every_alias: bool = False  # of its subcommands


@dataclass(frozen=True)
class Usage:
    lines: tuple[str, ...] = ()  # the usage lines, each unwrapped
    options: tuple[Option, ...] = ()
    forms: tuple[tuple[Operand, ...], ...] = ()  # the operands of each usage line that takes no subcommand
    exclusive: tuple[tuple[str, ...], ...] = ()  # groups of options, of which a line may give one
    subcommands: Mapping[str, str] = field(default_factory=dict)  # each name and alias, to the name
    default_subcommand: str | None = None
    aliases: tuple[str, ...] = ()  # other names of this very command
    mentioned: frozenset[str] = frozenset()  # options and subcommands that only its prose or examples name
    has_more_options: bool = False  # the help lists none, or admits that it leaves some out
    has_more_inherited: bool = False  # and those may hold for its subcommands too
    has_more_subcommands: bool = False
    habits: Habits = Habits()

    @cached_property
    def by_name(self) -> dict[str, Option]:
        return {name: option for option in self.options for name in option.names}

    @cached_property
    def most_operands(self) -> int:
        counts = (MANY if any(operand.repeats for operand in form) else len(form) for form in self.forms)
        return max(counts, default=0 if self.lines else MANY)


Usages = Mapping[CommandPath, Usage]  # all that is known of one program; a command that was not probed is absent
