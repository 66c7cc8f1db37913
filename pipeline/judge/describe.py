"""How a sentence differs from the one that took its place, in a few words."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from pipeline.judge.accounts import Fact
from pipeline.judge.changes import Change
from pipeline.judge.drafts import clip, listed
from pipeline.judge.evidence import Trace
from pipeline.model.finding import Kind
from pipeline.read.facts.defaults import STATED
from pipeline.read.facts.values import agree
from pipeline.read.statements import Statement
from pipeline.read.words import enumerated, stems

CONTEXT = 1  # words to quote on each side of a change; changes this close together are one
SAME_LIST = 2  # items that two lists, and the row, must share to be about one thing
Opcodes = Sequence[tuple[str, int, int, int, int]]


def gained_and_lost(change: Change, one: str = "", many: str = "") -> str:
    """ "gained the alias -s and lost the aliases -a and -b"."""
    phrases = []
    for verb, values in (("gained", change.gained), ("lost", change.lost)):
        if values:
            phrases.append(" ".join(filter(None, [verb, many if values[1:] else one, clip(listed(values), 120)])))
    return " and ".join(phrases)


def changed_fact(trace: Trace, old: Statement, new: Statement, reported: Collection[Fact]) -> tuple[Kind, str] | None:
    """A default or a list in running prose, which is too loose to look for but plain enough once it has changed."""
    if old.default and not old.default.condition and "default" not in reported:
        was, now = old.default.written, _default_in_words(new)
        if now and not agree(was, now) and was not in new.text.replace("`", " ").split():
            return Kind.DEFAULT, f"The default of {trace.title} went from {was} to {now}"
    before, after = enumerated(old.text), enumerated(new.text)
    in_row = [item for item in before if item.lower() in trace.claim.prose.lower()]
    if before != after and min(len(before & after), len(in_row)) >= SAME_LIST and "choices" not in reported:
        change = Change(tuple(sorted(after - before)), tuple(sorted(before - after)))
        return Kind.CHOICES, f"The list for {trace.title} {gained_and_lost(change)}"
    return None


def _default_in_words(statement: Statement) -> str | None:
    if statement.default:
        return statement.default.written
    lead = STATED.search(statement.text)
    return clip(statement.text[lead.end() :].strip(".)"), 60) if lead else None


def changed_words(old: str, new: str, relied_on: frozenset[str]) -> str:
    """The one stretch that matters most to the row; the evidence shows the rest."""
    before, after = (text.replace("`", "").rstrip(".:").split() for text in (old, new))
    first, second = ([word.lower().strip(".,:;\"'()") for word in side] for side in (before, after))
    groups = list(SequenceMatcher(None, first, second, autojunk=False).get_grouped_opcodes(CONTEXT))

    def stretch(codes: Opcodes) -> tuple[str, str]:
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = codes[0], codes[-1]
        return " ".join(before[old_start:old_end]), " ".join(after[new_start:new_end])

    def importance(codes: Opcodes) -> tuple[int, int]:
        was, now = map(stems, stretch(codes))
        return len((was - now) & relied_on), len(was ^ now)

    if not groups:
        return f'"{clip(old)}" became "{clip(new)}"'
    group = max(groups, key=importance)
    was, now = stretch([code for code in group if code[0] != "equal"])
    if not was or not now:
        return f'"{clip(was or now)}" was {"dropped" if was else "added"}'
    was, now = stretch(group)
    return f'"{clip(was)}" became "{clip(now)}"'
