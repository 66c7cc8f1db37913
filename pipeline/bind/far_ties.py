"""Changes that can break a row's claims from anywhere in its sources, though the row rests on none of their text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pipeline.bind.binding import Binding
from pipeline.bind.row import ABSOLUTE
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff
from pipeline.read.facts.arguments import arguments_of
from pipeline.read.facts.choices import whole_lists
from pipeline.read.keys import keys_in
from pipeline.read.mentions import names_like
from pipeline.read.names import PLACEHOLDER, Type
from pipeline.read.sources import indexed
from pipeline.read.words import stems

CROWD = 60  # a word that so many changes share is too common to search by
SAME_TOPIC = 0.4  # the share of a claim's words at which a sentence is about the same thing
UNDILUTED = 0.25  # the share of a sentence's words that must be the row's: a long one has a few by chance
ANY_WORD = r"(?:<[^<>]{1,40}>|[\w./-]{1,80})"  # "<bookmark name>", "main"
IDENTIFIER = re.compile(r"\b[a-z]+(?:[_.][a-z]+|[A-Z][a-z]+)+\b")  # show_log, log.showAll
WORD_IN_IDENTIFIER = re.compile(r"[A-Za-z][a-z]*")  # "show" and "All"


def against_closed_claims(then: Binding, now: Binding, diff: Diff) -> Iterator[Change]:
    """The changes of prose that could break a row that says "only" or "all".

    Any prose on the row's subject counts. So does prose on the same topic: any for "only", and an exception for "all".
    """
    naming = (s for subject in now.subjects for s in subject.mentions if s.first_name in (None, subject.subject.name))
    changes = diff.changes_in(s for s in naming if now.row.absolutes and not s.is_code and s.prose)
    yield from (change for change in changes if change.event is not Event.MOVED)
    for part in now.row.absolutes:
        claim, is_exclusive = stems(ABSOLUTE.sub("", part)) & now.row.stems, "only" in part.lower()
        for change in _having(diff, claim):
            is_prose = any(s.prose and not s.is_code and (not s.passage.names or s.passage.weak) for s in change.now)
            shared = change.new_stems & claim
            is_on_topic = (
                len(shared) > 1
                and len(shared) >= UNDILUTED * len(change.new_stems)
                and then.weights.of(shared) >= SAME_TOPIC * then.weights.of(claim)
            )
            is_an_exception = change.limits and len(shared) > 2
            if is_prose and is_on_topic and (is_exclusive or is_an_exception) and change.new_stems - change.old_stems:
                yield change


def in_the_same_list(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    """The changes that add to, or take from, a list with the very members that the row gives."""
    own = set(then.row.listed)
    for change in _having(diff, stems(" ".join(own))) if len(own) > 2 else ():
        old, new = ([set(members) for members in whole_lists(text)] for text in (change.old_text, change.new_text))
        if own in old and own not in new and any(len(own & members) > 1 for members in new):
            yield change


def for_the_same_action(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    """For a row about a key, the new or changed lines of code that start with its action: `"show_log": "ctrl+l"`."""
    row = then.row
    if any(each.name.type is Type.KEY for each in row.subjects) or any("+" in key for key in keys_in(row.prose)):
        said = row.stems | stems(" ".join(WORD_IN_IDENTIFIER.findall(row.cmd)))
        yield from (change for name, parts, change in _rebindings(diff) if parts <= said or name in row.literals)


def _having(diff: Diff, wanted: Iterable[str]) -> list[Change]:
    found = (changes for stem in sorted(wanted) if len(changes := _by_word(diff).get(stem, [])) <= CROWD)
    return list(dict.fromkeys(change for changes in found for change in changes))


@indexed
def _by_word(diff: Diff) -> dict[str, list[Change]]:
    index = defaultdict(list)
    for change in diff.real:
        for stem in change.old_stems | change.new_stems if change.event is not Event.MOVED else ():
            index[stem].append(change)
    return index


@indexed
def _rebindings(diff: Diff) -> list[tuple[str, frozenset[str], Change]]:
    """The lines of code that are new or changed and start with an action's name, each with that name and its words."""
    lines = ((line, change) for change in diff.real if change.event is not Event.MOVED for line in change.now)
    named = ((IDENTIFIER.match(line.text.lstrip("\"'")), change) for line, change in lines if line.is_code)
    found = [(name[0], stems(" ".join(WORD_IN_IDENTIFIER.findall(name[0]))), change) for name, change in named if name]
    return [(name, parts, change) for name, parts, change in found if len(parts) > 1]


def naming_a_concept(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    """For a row with no name, the changes that take a clause's words from a passage that has the row's title.

    Such a row has few mentions to rest on, so any of those passages may have backed it.
    """
    for title in (each.stems for each in then.row.subjects if each.name.type is Type.CONCEPT):
        for change in _having(diff, then.row.stems - title):
            lost = change.old_stems - change.new_stems
            if (
                change.then
                and title <= stems(change.then[0].passage.text)
                and any(len(clause & lost) >= SAME_TOPIC * len(clause) for clause in then.row.clauses)
            ):
                yield change


def at_another_path(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    """The changes that give the row's file or folder in another place, in the words of the row."""
    for path in (each.name for each in then.row.subjects if each.name.type is Type.PATH):
        last = path.text.rpartition("/")[2]
        for change in _having(diff, then.row.stems):
            if change.now and last in change.new_text and then.weights.share(change.new_stems) >= 2 * SAME_TOPIC:
                others = {name.text for line in change.now for name in names_like(path, line)}
                if path.text not in others and any(other.endswith(f"/{last}") for other in others):
                    yield change


def giving_a_switch_a_value(then: Binding, now: Binding, diff: Diff) -> Iterator[Change]:
    """The changes that begin to pass a value to the row's flag, whose entries gave it none."""
    for old, new in zip(then.subjects, now.subjects, strict=True):
        name = new.subject.name
        if name.type is Type.FLAG and old.described and not any(arguments_of(d.head.passage) for d in old.described):
            with_a_value = re.compile(rf"`{re.escape(name.text)}[ =][^-`]")
            changes = diff.changes_in(mention for mention in new.mentions if with_a_value.search(mention.text))
            yield from (change for change in changes if not with_a_value.search(change.old_text))


def in_another_form(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    """The edits that took a form such as `tool track <name>@<remote>` from the row's backing, or from all sources.

    Any word or placeholder may stand for one of the row's placeholders.
    """
    for written in (then.row.cmd, *then.row.literals):
        fixed = PLACEHOLDER.split(written)
        if len(fixed) > 1 and " " in fixed[0].strip() and any(part.strip(" []|.") for part in fixed[1:]):
            form = re.compile(ANY_WORD.join(map(re.escape, fixed)))
            edits = [c for c in _having(diff, stems(fixed[0])) if c.now and form.search(c.old_text)]
            yield from (c for c in edits if c.then[0] in then.own and not form.search(c.new_text))
            if edits and not any(form.search(s.text) for source in diff.now for s in source.statements):
                yield from edits
