"""Notices tell of what changes no verdict: what the sources have, since the baseline, that the sheet does not."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from pipeline.bind.row import Row
from pipeline.diff.compare import diff_of
from pipeline.judge.new_rows import Candidate, Drafter
from pipeline.judge.notices.new import new_entries, newly_mentioned
from pipeline.judge.notices.undefined_flags import undefined_flags
from pipeline.judge.rule_findings import Finding
from pipeline.read.commands import subcommand
from pipeline.read.sources import Sources

# Among more sources, those that have not changed are not searched for a name that is new in the others.
# That would take seconds, and could only spare a notice.
MOST_COMPARED = 100


class SourceNews(NamedTuple):
    """What the sources have to tell, whatever the rows say."""

    entries: list[Candidate]
    mentioned: list[Finding]
    undefined: list[Finding]


def news_in(then: Sources, now: Sources, waiting: Mapping[str, str]) -> SourceNews:
    """`waiting` are the new subjects that the last `verify` left, each with its source."""
    pages = (source for source in now if not (source.is_help or source.name in waiting.values()))
    same = set(then).intersection(pages) if len(now.texts) > MOST_COMPARED else ()
    diff = diff_of(
        *(Sources(now.program, [s for s in side if s not in same]) if same else side for side in (then, now))
    )
    mentioned = newly_mentioned(diff, now.program.names, waiting)
    return SourceNews([*new_entries(diff, now.changelog, waiting)], [*mentioned], [*undefined_flags(now)])


def notices(news: SourceNews, drafter: Drafter, rows: list[Row], new_names: Collection[str]) -> list[Finding]:
    """The notices of a sheet whose `rows` come with their subjects. Its renamed rows are to get the `new_names`."""
    own = {(subject.name, scope) for row in rows for subject in row.subjects for scope in ("", subject.scope)}
    quoted, names = (
        {literal for row in rows for literal in row.literals}.union(new_names),
        {name.text for name, _ in own},
    )
    entries = (
        each
        for each in news.entries
        if (each.subject.name, each.subject.scope if subcommand(each.subject.scope) else "") not in own
        and each.subject.name.text not in quoted
    )
    return [*drafter.offers(entries), *(each for each in news.mentioned if each.subject not in names), *news.undefined]
