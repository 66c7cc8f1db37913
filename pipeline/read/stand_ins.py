"""Is this reading the source, or a stand-in: an error page, a translation, or the help of the command above?"""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from pipeline.model.urls import is_site_root
from pipeline.patterns import regex
from pipeline.read.heads import CODE_SPAN
from pipeline.read.names import Type
from pipeline.read.passages import CODE
from pipeline.read.sources import Page
from pipeline.read.words import likeness, stems
from pipeline.usage.shell import command_asked

STAND_INS = {
    "a bot check": r"captcha|just a moment|checking your browser|(?:are|you're) (?:not )?(?:a )?(?:human|robot)"
    r"|attention required|unusual traffic|access denied|too many requests|waiting room|you are (?:now )?in line",
    "a page that needs JavaScript": r"(?:enable|requires?|needs?) javascript"
    r"|javascript is (?:required|disabled)|^loading\W*$",
    "a maintenance page": r"(?:for|under|scheduled|undergoing) maintenance|be (?:right )?back"
    r"|temporarily (?:unavailable|down)|service unavailable|try again later|bad gateway|something went wrong"
    r"|internal server error",
    "a sign-in page": r"(?:sign|log) ?-?in (?:to (?:continue|view|access|your)|required|with)|please (?:sign|log) ?in"
    r"|^(?:sign|log) ?-?in\W*$|forgot (?:your )?password|authentication required|\busername\W{1,9}password\b",
    "an error page": r"page (?:was )?not found|404 not found|page (?:does not|doesn't) exist",
}
STAND_IN = {what: regex(pattern, re.IGNORECASE | re.MULTILINE) for what, pattern in STAND_INS.items()}
# "Loading" is also an ordinary heading. It is one when a sentence follows it.
LOADING_SECTION = regex(r"^loading\n(?!.*\b(?:wait|moment|javascript)\b)(?=(?:\S+ ){5})", re.I | re.M)
SHOWS_A_FLAG = regex(r"`(?:[\w-]+ )*--[a-z]")  # `tool login --token`, which no notice would
NOTICE_LENGTH = 1000  # characters; a page that stands in for another says little
COLLAPSE = 0.2  # a page that keeps less than this share of both its text and its names was hardly rewritten
SAME_TOPIC = 0.4  # the likeness above which prose with no names is taken for the same page
DECLARED = regex(r"<html\b[^<>]{0,1000}?\slang=[\"']?([a-z]{2,3})\b", re.IGNORECASE)  # "pt" in <html lang="pt-BR">
WORD = regex(r"[\u3040-\u9fff]|[^\W\d_]{2,}")  # Chinese and Japanese put no spaces between words
# The commonest English words that are rare in other languages
ENGLISH = frozenset(
    {"the", "of", "and", "to", "is", "for", "with", "that", "this", "when", "you", "are", "or", "from", "it", "if"}
)
IS_ENGLISH, IS_NOT = 0.08, 0.02  # their share of all words; English prose has about 0.2, a terse table 0.1
FEWEST_WORDS = 15  # fewer tell nothing
MOSTLY = 0.5
COMPLAINT_LINES = 3  # 'unknown command "sync"' may come before the help that a program falls back on


def stands_in(page: Page, last: Page | None) -> str | None:
    """Why a page is plainly not documentation, if it is not."""
    if page.refusal:
        return page.refusal
    if last is not None and page.texts == last.texts:
        return None
    if all(passage.is_title for passage in page.passages):
        return "it has no text (it is empty, or needs JavaScript)"
    still_defines = page.names & last.names if last and last.names else page.names
    if len(page.text) > NOTICE_LENGTH or still_defines or (last and not last.names and _same_topic(page, last)):
        return None
    text = "" if SHOWS_A_FLAG.search(page.text) else LOADING_SECTION.sub("", page.text)
    return next((f"it looks like {what}" for what, pattern in STAND_IN.items() if pattern.search(text)), None)


def translated(page: Page, last: Page, text: str, last_text: str) -> bool:
    """Whether the page is now in another language than `last`.

    `text` and `last_text` are the two as served. A site that only corrects its <html lang> has translated nothing.
    """
    declared = {found[1].lower() for found in map(DECLARED.search, (text, last_text)) if found}
    return (len(declared) > 1 and page.texts != last.texts) or _only_one_is_english(page, last)


def collapsed(page: Page, last: Page) -> str | None:
    """Why a page that was read before is too small to be its next version, if it is."""
    kept = len(page.names & last.names)
    shrunk = len(page.text) < COLLAPSE * len(last.text) and kept <= COLLAPSE * len(last.names)
    emptied = last.names and not page.names and len(page.text) < NOTICE_LENGTH / 5 and not _same_topic(page, last)
    return "most of its text and names are missing" if shrunk or emptied else None


def cut_short(text: str, last: str) -> bool:
    """For a body whose length the server did not state: whether it lacks the end that the page had."""
    had_an_end, has_an_end = (body.endswith("\n") for body in (last, text))
    lost_its_end = (had_an_end and not has_an_end) or ("</html>" in last and "</html>" not in text)
    return len(text) < len(last.rstrip("\n")) and (lost_its_end or last.startswith(text))


def is_another_page(page: Page, last: Page | None, asked: str, landed_at: str) -> bool:
    """After a redirect: whether the new address holds something else altogether."""
    is_home = is_site_root(landed_at) and not is_site_root(asked)
    if last is None:
        return is_home
    if not is_home and not _slug(asked).isdisjoint(_slug(landed_at)):
        return False  # installation.md to installing.md
    kept = len(page.names & last.names)
    return kept <= (COLLAPSE * len(last.names) if is_home else 0) and not _same_topic(page, last)


def _slug(url: str) -> frozenset[str]:
    last_step = urlsplit(url).path.removesuffix("index.html").rstrip("/").rpartition("/")[2]
    return stems(" ".join(re.findall("[a-z]{4,}", last_step.partition(".")[0])))


def _same_topic(page: Page, last: Page) -> bool:
    return likeness(stems(page.text), stems(last.text)) >= SAME_TOPIC


def _only_one_is_english(page: Page, other: Page) -> bool:
    """Whether one of two pages is in English and the other is not.

    A terse list has as few common English words as a translation, but shares its other words with the prose. A page
    that gains a long list of names keeps the English that it had. Neither counts as another language.
    """
    foreign, english = sorted(map(_prose, (page, other)), key=_english)
    return (
        min(len(foreign), len(english)) >= FEWEST_WORDS
        and _english(foreign) < IS_NOT
        and _english(english) >= IS_ENGLISH
        and _english(foreign) * len(foreign) < MOSTLY * _english(english) * len(english)
        and len(set(foreign) - set(english)) > MOSTLY * len(set(foreign))
    )


def _prose(page: Page) -> list[str]:
    text = " ".join(part.text for passage in page.passages for part in passage.parts if part.label != CODE)
    return WORD.findall(CODE_SPAN.sub("", text).lower())


def _english(words: list[str]) -> float:
    return sum(word in ENGLISH for word in words) / max(len(words), 1)


def repeats_a_parent(probe: str, helps: Mapping[str, str]) -> bool:
    """Whether a probe printed just the help of a command above it. `helps` is what each probe printed tonight."""
    words = command_asked(probe)
    for other, text in helps.items():
        if 0 < len(above := command_asked(other)) < len(words) and words[: len(above)] == above:
            before, found, after = helps[probe].strip().partition(text.strip())
            if found and not after and before.count("\n") <= COMPLAINT_LINES:
                return True
    return False


def became_a_parents(probe: str, page: Page, last: Page) -> bool:
    """Whether a probe now prints its parent's help, judged without a probe of that parent.

    It does if the usage line no longer names the subcommand, and the list of commands does not either.
    """
    subcommand = command_asked(probe)[1:][-1:]
    if not subcommand or subcommand[0] in page.command or subcommand[0] not in last.command:
        return False
    listed = [name for each in page.passages[1:] for name in each.names if name.type in (Type.COMMAND, Type.WORD)]
    return bool(listed) and not any(subcommand[0] in name.text.split() for name in listed)
