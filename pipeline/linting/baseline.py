"""A baseline: the names that the files used at one version of each program, and whether its help had each."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model import problems
from pipeline.usage.cursor import NameUsed
from pipeline.usage.grammar import Usages
from pipeline.usage.misuse import Misuse, MisuseKind, Replacement, nearest


class KnownNames(BaseModel, extra="forbid", strict=True):
    docfresh_baseline: Literal[1] = 1
    versions: dict[str, str | None] = {}
    names: dict[str, bool] = {}  # "kiln fire --slow". Any other finding is listed as a name that help lacked.

    @classmethod
    def load(cls, path: Path, may_be_new: bool) -> "KnownNames":
        if not path.exists() and may_be_new:
            return cls()
        if not path.exists():
            raise DocfreshError(f"{path}: there is no such baseline. Add --update-baseline to write it.")
        try:
            baseline = cls.model_validate_json(read_text(path, str(path)).removeprefix("\ufeff"))
            problem = None if "docfresh_baseline" in baseline.model_fields_set else "docfresh_baseline is missing"
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{problems.dotted(problems.path_of(first))} {problems.cause_of(first)}".strip()
        if problem:
            raise DocfreshError(f"{path} is no baseline that docfresh wrote: {problem}. Mend it, or name a new file.")
        return baseline

    def updated(self, names: Mapping[str, bool], versions: Mapping[str, str | None]) -> "KnownNames":
        """With these names for the programs in `versions`. Other programs keep theirs."""
        others = self.versions.keys() - versions.keys()
        kept = {name: had for name, had in self.names.items() if name.split(" ")[0] in others}
        every = sorted({**self.versions, **versions}.items())
        return KnownNames(versions=dict(every), names=dict(sorted({**kept, **names}.items())))

    def lost(self, program: str, names: Iterable[NameUsed], usages: Usages) -> Iterator[Misuse]:
        """A misuse for each name that help had, and has no longer."""
        for _, word, path, _ in (each for each in names if not each.is_known and self.names.get(each.in_full)):
            is_option = word.text.startswith("-")
            others = usages[path].by_name if is_option else usages[path].subcommands
            longer = [Replacement(name, False) for name in others if name.startswith(word.text)]
            meant = nearest(word.text, others) or (longer[0] if len(longer) == 1 else None)
            kind = MisuseKind.UNKNOWN_OPTION if is_option else MisuseKind.UNKNOWN_SUBCOMMAND
            message = f"`{word.text}` was in {program} {self.versions.get(program) or 'at the baseline'}"
            yield Misuse(kind, word, message, path, meant)
