"""The few statements of today's sources that a reader needs beside a row to see whether it is true."""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile

from pipeline.bind.backing import Backing
from pipeline.bind.row import NOT_MEANT, Row
from pipeline.bind.support import brevity
from pipeline.bind.surroundings import REFERS_BACK, below, with_context
from pipeline.model.finding import Evidence
from pipeline.model.splices import occurrences
from pipeline.patterns import regex
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement
from pipeline.read.words import stems

MOST = 3  # statements for one row; more are not read
MOST_FOR_LITERALS = 6  # with those that show a name or a value which the row quotes
WORD = regex(r"[\w~/.+-]*\w")  # "hold", "--soak", "~/.kiln"
MORE_WORDS = 2  # of the row's, that a further statement must bring: any sentence may share one
MENTIONS = 8  # for one subject; they come with the most like the row first
SENTENCE = 3  # words; anything shorter is a label
IN_ITS_ENTRY = 1.5  # what a word counts for there, against one in a sentence that only names the subject


def covering(row: Row, subjects: list[Backing], sources: Sources, support: Iterable[Statement] = ()) -> list[Evidence]:
    """The statement that best covers the row's words, then those for the facts and words that it leaves.

    They come from what is said of the row's subjects, and from its `support`. The same words in another name's entry
    do not back it.
    """
    about = [dict(_said_of(subject, sources)) for subject in subjects if not subject.is_missing]
    left, chosen = row.stems, list[Statement]()

    def fit(each: tuple[Statement, float]) -> tuple[float, bool, bool]:
        statement, weight = each
        is_a_sentence = not (statement.is_head or statement.is_code) and statement.text.count(" ") + 1 >= SENTENCE
        covered = len(statement.stems & left) + is_a_sentence
        return weight * covered * brevity(statement), is_a_sentence, statement.text.endswith(".")

    for said in about:
        if said and not any(statement in said for statement in chosen):
            chosen.append(max(said.items(), key=fit)[0])
    pool = {statement: 1.0 for statement in support if about and not statement.passage.names}
    pool |= {statement: weight for said in about for statement, weight in said.items()}
    chosen += _with_the_default(row, subjects, chosen)
    while pool and len(chosen) < MOST:
        left = left.difference(*(statement.stems for statement in chosen))
        best = max(pool.items(), key=fit)[0]
        if len(best.stems & left) < MORE_WORDS and not best.stems & left & row.quoted:
            break
        chosen.append(best)
    del chosen[MOST:]
    values = (value for subject in row.subjects if subject.choices for value in subject.choices.values)
    for literal in (*row.literals, *values):
        if len(chosen) < MOST_FOR_LITERALS and not any(occurrences(_as_shown(each), literal) for each in chosen):
            holding = [each for each in pool.items() if literal in each[0].text and occurrences(each[0].text, literal)]
            chosen += [max(holding, key=fit)[0]] if holding else []
    quotes = (_quote(statement, sources) for statement in chosen)
    return list({quote.whole or quote.quote: quote for quote in quotes}.values())  # a table row is quoted once


def _as_shown(statement: Statement) -> str:
    return " ".join([statement.passage.signature, statement.text, *chain(*statement.cite().whole)])


def unbacked_words(row: Row, backing: list[Evidence]) -> list[str]:
    """The words of a row that carry meaning, and that none of these quotes has."""
    shown = (
        text
        for each in backing
        for text in (each.quote, each.under or "", each.lead_in, *each.items, *chain(*each.whole))
    )
    said = stems(" ".join([*shown, "default"]))
    words = WORD.findall(f"{'' if row.is_prose else NOT_MEANT.sub(' ', row.cmd).partition(' ')[2]} {row.prose}")
    return list(dict.fromkeys(word for word in words if not stems(word) <= said))


def _quote(statement: Statement, sources: Sources) -> Evidence:
    """The statement as evidence, with the name or heading that it stands under.

    One that refers back ("It is on by default.") is quoted with the sentence before it.
    """
    quote, passage, source = statement.cite(), statement.passage, sources.by_origin.get(statement.origin)
    if quote.whole:
        return quote
    under, whole = passage.label or "".join(passage.trail[-1:]), quote.whole
    if passage.signature and statement.text[:1].islower() and not (statement.is_head or statement.label):
        whole = (("", passage.signature), ("", statement.text))  # its sentence starts with the name
    elif source and REFERS_BACK.match(statement.text) and not statement.default:
        before = list(takewhile(lambda other: other is not statement, source.statements_of(passage)))
        if before and before[-1].line == statement.line and not before[-1].is_head:
            whole = (("", before[-1].text), ("", statement.text))
    return quote.model_copy(update={"under": under.replace("`", "") or None, "whole": whole})


def _with_the_default(row: Row, subjects: list[Backing], chosen: list[Statement]) -> list[Statement]:
    """The statement of the default, if the row gives one: it may share no word with a row that is wrong."""
    stated = (subject for subject in subjects if subject.described and row.facts(subject.subject).defaults)
    found = [statement for each in stated for entry in each.described for _, statement in entry.facts.defaults]
    return [] if {s.passage for s in chosen if s.is_cell} & {s.passage for s in found} else found[:1]


def _said_of(subject: Backing, sources: Sources) -> Iterator[tuple[Statement, float]]:
    """The statements about a subject, each with the weight of its words.

    A statement may come twice, and the caller keeps its last weight.
    """
    for mention in subject.mentions[:MENTIONS]:
        if source := sources.by_origin.get(mention.origin):
            in_its_row = (s for s in source.statements_of(mention.passage) if s.is_cell and s.line == mention.line)
            yield from ((statement, 1) for statement in (*with_context(mention, source), *in_its_row))
    for definition in subject.live:
        weight = 1 if definition.is_weak else IN_ITS_ENTRY
        source = None if definition.is_weak else sources.by_origin.get(definition.origin)
        under = (s for entry in definition.entries for s in below(entry, source)) if source else ()
        yield from ((statement, weight) for statement in (*definition.statements, *under))
