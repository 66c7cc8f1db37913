"""Notices tell of what changes no verdict: what the sources have, since the baseline, that the sheet does not."""

from collections.abc import Mapping, Sequence

from pipeline.bind.row import Row
from pipeline.diff.compare import diff_of
from pipeline.judge.new_rows import Drafter
from pipeline.judge.notices.new import new_subjects, newly_mentioned
from pipeline.judge.notices.undefined_flags import undefined_flags
from pipeline.judge.rule_findings import Finding
from pipeline.model.sheet import Section
from pipeline.read.sources import Sources

# Among more sources, those that have not changed are not searched for a name that is new in the others.
# That would take seconds, and could only spare a notice.
MOST_COMPARED = 100


def notices(
    sections: Sequence[Section], rows: list[Row], then: Sources, now: Sources, waiting: Mapping[str, str]
) -> list[Finding]:
    """The notices of a sheet: new subjects and undefined flags.

    `rows` come with their subjects. `waiting` are the new subjects that the last `verify` left, each with its source.
    """
    pages = (source for source in now if not (source.is_help or source.name in waiting.values()))
    same = set(then).intersection(pages) if len(now.texts) > MOST_COMPARED else ()
    changed = (Sources(now.program, [s for s in side if s not in same]) if same else side for side in (then, now))
    diff = diff_of(*changed)
    return [
        *new_subjects(diff, Drafter(sections, rows, diff, now.changelog), rows, waiting),
        *newly_mentioned(diff, now.program.names, rows, waiting),
        *undefined_flags(now),
    ]
