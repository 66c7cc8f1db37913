"""Which files of a folder `lint` reads, and how."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.lint_report import LintReport
from pipeline.workspace.matches import files_below, is_many, matcher

# By the end of its path, the language of a file that is one listing. Documents have none.
LANGUAGES = {
    "": re.compile(r"\.(?:md[xc]?|markdown|rst|txt|adoc|html?)$", re.IGNORECASE),
    "yaml": re.compile(r"\.ya?ml$"),
    "toml": re.compile(r"\.(?:toml|ini|cfg)$"),
    "json": re.compile(r"(?:(?:^|/)(?:package|composer|deno)|(?:^|/)\.\w[^/]*(?:/[^/]+)?)\.json$"),  # ".vscode/a.json"
    "sh": re.compile(
        r"(?:\.(?:(?:ba|z)?sh|ps1|cheat|mk|just)|(?:make|just|proc)file|(?:docker|container)file(?:\.[\w-]+)?)$"
        r"|(?:^|/)(?:bin|scripts?|\.?ci|\.husky|\.githooks)/[^./]+$",
        re.IGNORECASE,
    ),
}
# Documents about the past or the future, whose commands need not work today: CHANGELOG.md, blog/2.0.md, rfcs/7.md
OF_THE_PAST = re.compile(
    r"(?:^|/)(?:(?:\.?change(?:log|set)s?|release[-_]?notes|blog|upgrading|migrat(?:ion|ing)|roadmap)[./_-]"
    r"|(?:changes|history|news|releases?|design|rfcs?|proposals|adrs?)/)",
    re.IGNORECASE,
)
MAY_BE_A_LOG = re.compile(r"(?:^|/)(?:changes?|history|news|releases?)\.", re.IGNORECASE)  # if it has RELEASE
RELEASE = re.compile(r"^\W*(?:\w+ )?\W?v?\d+[.-]\d", re.MULTILINE)  # "## 2.0.1", "Version 2.0"
OF_COMMANDS = re.compile(r"(?:^|/)(?:(?:sub)?commands?|cli|cmd)/(?!changelog)", re.IGNORECASE)  # "commands/news/a.md"
FLAG_ROW = r"^\W{0,6}--[a-z]"  # "| `--cone` |"
SHELL_SCRIPT = re.compile(r"\ufeff?(?!#!(?!.*sh\b))")  # starts with no other language's "#!"


def language_of(path: str) -> str | None:
    return next((language for language, ending in LANGUAGES.items() if ending.search(path)), None)


def texts_in(
    path: str, exclude: Sequence[str], programs: Sequence[str], report: LintReport
) -> Iterator[tuple[str, str]]:
    """The name and text of a file, or of each file in a folder or a glob that could call one of the programs."""
    is_named, start = not is_many(Path(), path), Path(path).as_posix()
    names = [start] if is_named else files_below(path, lambda name: language_of(name) is not None)
    own = "|".join(re.escape(program).replace(r"\-", "[-_]") for program in programs)
    calling, describing = (re.compile(each, re.IGNORECASE | re.MULTILINE) for each in (own, f"{own}|{FLAG_ROW}"))
    globs = [matcher(f"**/{each.removeprefix('./').strip('/')}{{,/**}}", hidden=True) for each in exclude]
    for name in names:
        language, inner = language_of(name), name.removeprefix(f"{start}/")
        try:
            why = "excluded" if any(fits(name.rpartition("../")[2].lstrip("/")) for fits in globs) else None
            text = "" if why else read_text(Path(name), name)
        except DocfreshError:
            if is_named:
                raise
            why = "unreadable, too large or not UTF-8"
        if not (why or is_named or ((calling if language else describing).search(text) and SHELL_SCRIPT.match(text))):
            continue
        if why or (not (is_named or language) and _is_of_the_past(inner, text)):
            report.skipped.setdefault(why or "about the past or the future", []).append(name)
        else:
            yield name, text


def _is_of_the_past(path: str, text: str) -> bool:
    is_a_log = MAY_BE_A_LOG.search(path) and RELEASE.search(text)
    return bool(is_a_log or OF_THE_PAST.search(path)) and not OF_COMMANDS.search(path)
