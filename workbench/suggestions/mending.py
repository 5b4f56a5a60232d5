"""Repairs to a plain text before it is compared: words that a scanner misread, or that a space has split."""

from collections.abc import Callable, Iterator

# What a scanner reads, beside what was printed.
_MISREAD = (
    *(("rn", "m"), ("m", "rn"), ("cl", "d"), ("vv", "w"), ("ii", "u"), ("ri", "n"), ("li", "h"), ("nn", "m")),
    *(("ni", "m"), ("in", "m"), ("iii", "m")),
    *(("0", "o"), ("1", "l"), ("1", "i"), ("5", "s"), ("8", "b"), ("l", "i"), ("i", "l"), ("c", "e"), ("t", "f")),
)
_SHORTEST = 3
_MOST_WORDS = 12


def mended(text: str, is_word: Callable[[str], bool], is_name: Callable[[str], bool]) -> tuple[str, str]:
    """The text, and how it was repaired. A whole name is reason enough; otherwise only a non-word changes."""
    words = text.split()
    if len(words) > _MOST_WORDS or is_name(text):
        return text, ""
    options = list(_options(words))
    for new, _, _, how in options:
        if is_name(" ".join(new)):
            return " ".join(new), how
    for new, old, repaired, how in options:
        if is_word(repaired) and (
            is_name(repaired) if len(old) > 1 else not is_word(old[0]) and len(repaired) > _SHORTEST
        ):
            return " ".join(new), how
    return text, ""


def _options(words: list[str]) -> Iterator[tuple[list[str], list[str], str, str]]:
    for place, word in enumerate(words):
        if (
            place
            and (joined := words[place - 1] + word).isalpha()
            and min(len(word), len(words[place - 1])) >= _SHORTEST
        ):
            yield (
                [*words[: place - 1], joined, *words[place + 1 :]],
                words[place - 1 : place + 1],
                joined,
                f'with "{joined}" as one word',
            )
        for read, printed in _MISREAD if len(word) >= _SHORTEST and sum(map(str.isdigit, word)) * 2 < len(word) else ():
            starts = [at for at in range(len(word)) if word.startswith(read, at)]
            forms = {word[:at] + printed + word[at + len(read) :] for at in starts} | {word.replace(read, printed)}
            for form in sorted(forms - {word}):
                yield [*words[:place], form, *words[place + 1 :]], [word], form, f'with "{word}" misread for "{form}"'
