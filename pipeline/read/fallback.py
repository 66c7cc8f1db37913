"""Many programs answer an unknown subcommand with the help of the command above it, and exit with 0."""

from collections.abc import Mapping
from itertools import takewhile

from pipeline.read.names import Type
from pipeline.read.page import Page

COMPLAINT_LINES = 3  # 'unknown command "sync"' may come before the help that a program falls back on


def repeats_a_parent(probe: str, helps: Mapping[str, str]) -> bool:
    """Whether a probe printed just the help of a command above it. `helps` is what each probe printed tonight."""
    words = _command_of(probe)
    for other, text in helps.items():
        if len(above := _command_of(other)) < len(words) and words[: len(above)] == above:
            before, found, after = helps[probe].strip().partition(text.strip())
            if found and not after and before.count("\n") <= COMPLAINT_LINES:
                return True
    return False


def became_a_parents(probe: str, page: Page, last: Page) -> bool:
    """Whether a probe now prints its parent's help, judged without a probe of that parent.

    It does if the usage line no longer names the subcommand, and the list of commands does not either.
    """
    subcommand = _command_of(probe)[1:][-1:]
    now, then = (
        each.passages[0].signature.strip("`").split() if each.passages else subcommand for each in (page, last)
    )
    if not subcommand or subcommand[0] in now or subcommand[0] not in then:
        return False
    listed = [name for each in page.passages[1:] for name in each.names if name.type in (Type.COMMAND, Type.WORD)]
    return bool(listed) and not any(subcommand[0] in name.text.split() for name in listed)


def _command_of(probe: str) -> list[str]:
    """The command that a probe asks about: ["tool", "sync"] for "tool help sync" and for "tool sync --help"."""
    return [word for word in takewhile(lambda word: word[0] != "-", probe.split()) if word != "help"]
