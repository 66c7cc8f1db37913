"""What can be wrong with a command line, and what its writer may have meant."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from pipeline.usage.grammar import CommandPath
from pipeline.usage.shell import ShellWord

NEAR = 0.75  # likeness from which a name is worth offering: "--exclude" for "--exclude-dir"
LEAD = 0.08  # by which it must beat the next name
SURE_LENGTH = 6  # one letter turns a shorter name into another real word: "--fast", "--last"


class MisuseKind(StrEnum):
    UNKNOWN_OPTION = "unknown-option"
    MISPLACED_OPTION = "misplaced-option"
    UNKNOWN_SUBCOMMAND = "unknown-subcommand"
    MISPLACED_SUBCOMMAND = "misplaced-subcommand"
    MISSING_VALUE = "missing-value"
    VALUE_FOR_SWITCH = "value-for-switch"
    BAD_CHOICE = "bad-choice"
    EXTRA_OPERAND = "extra-operand"
    EXCLUSIVE_OPTIONS = "exclusive-options"
    WRONG_DASH = "wrong-dash"

    @property
    def is_of_a_name(self) -> bool:
        """Whether the fault is that the command has no such option or subcommand."""
        return self.startswith(("unknown", "misplaced"))


class Replacement(NamedTuple):
    """Text to put in the place of the word at fault."""

    text: str
    is_sure: bool  # it may be made without asking


class Misuse(NamedTuple):
    kind: MisuseKind
    word: ShellWord
    message: str  # "`kiln fire` has no option `--fast`"
    path: CommandPath  # of the command at fault
    replacement: Replacement | None = None


def nearest(written: str, names: Iterable[str]) -> Replacement | None:
    """The one name that is clearly nearest, if there is one. It is sure if only a slip of the hand parts the two."""
    bare = _bare(written)
    scored = sorted(
        ((_likeness(bare, _bare(name)), name) for name in set(names) if len(bare) < 2 * len(name)), reverse=True
    )
    (best, name), (second, _) = [*scored, (0.0, ""), (0.0, "")][:2]
    if len(bare) < 2 or best < NEAR or best - second < LEAD:
        return None
    slips = [other for _, other in scored if _is_a_slip(bare, _bare(other))]
    return Replacement(name, slips == [name])


def _bare(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


@lru_cache(maxsize=2**12)  # docs repeat a wrong word
def _likeness(one: str, other: str) -> float:
    matcher = SequenceMatcher(None, one, other)
    return matcher.ratio() if min(matcher.real_quick_ratio(), matcher.quick_ratio()) >= NEAR - LEAD else 0.0


def _is_a_slip(one: str, other: str) -> bool:
    """Whether two names are the same, or differ by one letter added, left out or swapped with its neighbour."""
    if one == other or min(len(one), len(other)) < SURE_LENGTH:
        return one == other
    at = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    at = min(len(one), len(other)) if at is None else at
    one, other = one[at:], other[at:]
    is_a_number = one[:1].isdigit() or other[:1].isdigit()  # "--http1" is no slip for "--http"
    return not is_a_number and (one[1:] == other or one == other[1:] or one[1::-1] + one[2:] == other)
