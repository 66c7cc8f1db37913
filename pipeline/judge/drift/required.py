"""An option has become required. A cheat sheet may leave required things out, so only the change is certain."""

from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.judge.finding import Finding
from pipeline.judge.lint.lines import matched_lines
from pipeline.model.finding import Kind
from pipeline.read.commands import cite_usage, usages_of
from pipeline.read.sources import Sources
from pipeline.usage.matcher import newly_required


def became_required(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    new_helps = [source for source in diff.now if source.is_help]
    old_helps = [source for source in diff.then if source.is_help]
    if row.is_prose or not (old_helps and new_helps) or old_helps == new_helps:
        return
    old, new = (Sources(helps[0].program, helps) for helps in (old_helps, new_helps))
    for _, command, found in matched_lines(row, new):
        usages = usages_of(new)[command.program]
        for option in newly_required(command, usages_of(old).get(command.program, {}), usages):
            path = (command.program, *found.path)
            message = f"`{' '.join(path)}` now requires `{option.name}`, which the row leaves out."
            evidence = [*cite_usage(old, path), *cite_usage(new, path)]
            yield Finding(Kind.MISMATCH, " ".join(path), ("required", option.name), message, evidence)
