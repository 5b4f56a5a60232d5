"""Which languages a text is in. A label seldom says, and it may be in several."""

from collections.abc import Iterable

from workbench.reader.index import NO_LANGUAGE, OUR_LANGUAGES, Languages, NameIndex

# Among two hundred languages, some word always fits another by chance. So our own languages count only where they have
# at least one word in this many, beside the others, and the same goes for the others.
ONE_IN = 4


def languages_of(phrases: Iterable[str], index: NameIndex) -> Languages:
    """Those that its plain words prove."""
    languages = NO_LANGUAGE
    ours, others = 0, 0
    for phrase in phrases:
        for proved in map(index.proves, phrase.split()):
            languages |= proved
            if proved & OUR_LANGUAGES:
                ours += 1
            elif proved:
                others += 1
    if others * ONE_IN < ours:
        return languages & OUR_LANGUAGES
    if ours * ONE_IN < others:
        return languages & ~OUR_LANGUAGES
    return languages
