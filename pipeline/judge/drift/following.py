"""The edit by which a row follows a change of wording, where the change gives one."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from pipeline.bind.binding import Binding
from pipeline.bind.row import Row
from pipeline.diff.changes import Change, Event
from pipeline.judge import restate
from pipeline.model.finding import Edit
from pipeline.model.splices import occurrences
from pipeline.patterns import regex
from pipeline.read.facts.choices import whole_lists
from pipeline.read.facts.values import unquote
from pipeline.read.names import names_in

# What a row can repeat letter for letter: `a value`, 3.9, --flag, A_VARIABLE, a/path
HARD = regex(
    r"`[^`]+`|(?<![\w.-])(?:\d+(?:\.\d+)*\w{0,3}|--?[a-z][\w-]*|[A-Z]+(?:_[A-Z\d]+)+|[~%.]?[\w%.-]*/[\w./-]*[\w/]"
    r")(?![\w-])"
)
MOST_SWAPS = 2  # a sentence in which more values have changed says something else altogether


def edits_for(now: Binding, changes: Sequence[Change]) -> list[Edit]:
    """The edits that make the row follow a changed list, a swapped value or a lifted deprecation, if any.

    `changes` are those that bear on the row, the closest first.
    """
    row, said = now.row, " ".join(statement.text for statement in now.own)
    for change in (change for change in changes if change.event is Event.EDITED):
        if edits := _list_edit(row, change):
            return edits
        swaps = [(old, new) for old, new in swapped(change) if not occurrences(said, old)]
        is_in_place = change.then[0].prose and change.then[0].passage.names == change.now[0].passage.names
        if is_in_place and len(swaps) <= MOST_SWAPS and (edits := restate.swap_values(row, swaps)):
            return edits
    was_deprecated = any(statement.standing for change in changes for statement in change.then)
    if was_deprecated and not any(each.is_deprecated for subject in now.subjects for each in subject.definitions):
        return restate.undeprecate(row)
    return []


def _list_edit(row: Row, change: Change) -> list[Edit]:
    """The edit that updates the row's list, if the change has made that very list longer or shorter."""
    own = set(row.listed)
    if not row.subjects or own not in map(set, whole_lists(change.old_text)):
        return []
    new = max(whole_lists(change.new_text), key=lambda members: len(own.intersection(members)), default=[])
    return restate.set_choices(row, row.subjects[0], new, own) if len(own.intersection(new)) > 1 else []


def swapped(change: Change) -> list[tuple[str, str]]:
    """The (old, new) values that an edit has replaced one for one. Both have the same shape and the same position."""
    old, new = ([unquote(value) for value in HARD.findall(text)] for text in (change.old_text, change.new_text))
    stretches = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    pairs = [
        (old[start], new[at])
        for tag, start, end, at, to in stretches
        if (tag, end - start, to - at) == ("replace", 1, 1)
    ]
    return [
        (was, is_now) for was, is_now in pairs if was not in new and is_now not in old and _shape(was) == _shape(is_now)
    ]


def _shape(value: str) -> object:
    return value[:1].isdigit() or [name.type for name in names_in(value)[:1]]
