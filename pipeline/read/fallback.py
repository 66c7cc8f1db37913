"""Many programs answer an unknown subcommand with the help of the command above it, and exit with 0."""

from collections.abc import Mapping

from pipeline.read.names import Type
from pipeline.read.page import Page
from pipeline.usage.help_commands import command_asked

COMPLAINT_LINES = 3  # 'unknown command "sync"' may come before the help that a program falls back on


def repeats_a_parent(probe: str, helps: Mapping[str, str]) -> bool:
    """Whether a probe printed just the help of a command above it. `helps` is what each probe printed tonight."""
    words = command_asked(probe)
    for other, text in helps.items():
        if 0 < len(above := command_asked(other)) < len(words) and words[: len(above)] == above:
            before, found, after = helps[probe].strip().partition(text.strip())
            if found and not after and before.count("\n") <= COMPLAINT_LINES:
                return True
    return False


def became_a_parents(probe: str, page: Page, last: Page) -> bool:
    """Whether a probe now prints its parent's help, judged without a probe of that parent.

    It does if the usage line no longer names the subcommand, and the list of commands does not either.
    """
    subcommand = command_asked(probe)[1:][-1:]
    if not subcommand or subcommand[0] in page.command or subcommand[0] not in last.command:
        return False
    listed = [name for each in page.passages[1:] for name in each.names if name.type in (Type.COMMAND, Type.WORD)]
    return bool(listed) and not any(subcommand[0] in name.text.split() for name in listed)
