"""How a tag was read from known words, or why it was not, in sentences that a curator can check."""

from workbench.knowledge.taxonomy import Taxonomy
from workbench.notices import some
from workbench.reader.known_words.word_reading import Term, TermKind

_MOST_TOLD = 12


def how_read(tag: str, taxonomy: Taxonomy) -> str | None:
    """None for a tag that names something, or that a curator has decided."""
    reading = taxonomy.reading_of(tag)
    if reading is None:
        return None
    if reading.obstacle:
        return "Not read. " + reading.obstacle.value.format(" and ".join(f"“{words}”" for words in reading.in_the_way))
    terms = " + ".join(_in_words(term, taxonomy) for term in reading.terms)
    parts = some([taxonomy.label(part) for part in reading.parts], _MOST_TOLD)
    if not reading.parts:
        return f"Read as {terms}, so it is no ingredient."
    if reading.traces:
        return f"Read as {terms}, so it warns of traces of {parts}."
    return f"Read as {terms}, so it counts as {parts}."


def _in_words(term: Term, taxonomy: Taxonomy) -> str:
    if term.kind == TermKind.NAME:
        meaning = " and ".join(map(taxonomy.label, term.names))
    elif term.kind == TermKind.TREATMENT:
        meaning = "treatment"
    else:
        meaning = "warning" if term.is_trace else "filler"
    return f"“{term.words}” ({meaning})"
