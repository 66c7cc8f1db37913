"""Notices tell of what changes no verdict: what the sources have, since the baseline, that the sheet does not."""

from collections.abc import Sequence

from pipeline.bind.row import Row
from pipeline.diff.compare import diff_of
from pipeline.judge.notices.new import new_subjects, newly_mentioned
from pipeline.judge.notices.other_changes import other_changes
from pipeline.judge.notices.undefined_flags import undefined_flags
from pipeline.judge.rule_findings import Finding
from pipeline.model.sheet import Section
from pipeline.read.sources import Sources

# Among more sources, those that have not changed are not searched for a name that is new in the others.
# That would take seconds, and could only spare a notice.
MOST_COMPARED = 100


def notices(sections: Sequence[Section], rows: list[Row], tied: set[str], then: Sources, now: Sources) -> list[Finding]:
    """All the notices of a sheet: new subjects, undefined flags, and changes that no row rests on.

    `rows` come with their subjects, and `tied` are the marks of the changes that they rest on.
    """
    same = set(then).intersection(s for s in now if not s.is_help) if len(now.texts) > MOST_COMPARED else ()
    changed = (Sources(now.program, [s for s in side if s not in same]) if same else side for side in (then, now))
    diff = diff_of(*changed)
    return [
        *new_subjects(diff, sections, rows),
        *newly_mentioned(diff, now.program.names, rows),
        *undefined_flags(now),
        *other_changes(diff, tied),
    ]
