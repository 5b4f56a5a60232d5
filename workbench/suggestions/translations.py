"""Word-for-word translations, learnt from the names that one entry has in several languages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

_ROUNDS = 4
# Keeps a word seen once from claiming everything that it was seen with.
_SMOOTHING = 0.3
_CLEAR = 0.3
_WEAKEST = 0.15


def learn(pairs: Iterable[tuple[Sequence[int], Sequence[int]]], sources: int, targets: int) -> sparse.csr_array:
    """The chance of each target word given each source word, from pairs of names (IBM Model 1).

    The words of a name compete to explain each word of its translation. Once "farina" accounts for "flour",
    "farina di ceci" teaches that "ceci" is "chickpea".
    """
    source_words: list[int] = []
    target_words, slot_sizes = [], []
    for name, translation in pairs:
        for word in translation:
            source_words.extend(name)
            target_words.append(word)
            slot_sizes.append(len(name))
    if not source_words:
        return sparse.csr_array((sources, targets))
    slots = np.repeat(np.arange(len(slot_sizes)), slot_sizes)
    keys, links = np.unique(np.array(source_words) * targets + np.array(target_words)[slots], return_inverse=True)
    source, target = np.divmod(keys, targets)
    chance = np.ones(len(keys))
    for _ in range(_ROUNDS):
        claims = chance[links]
        counts = np.bincount(links, claims / np.bincount(slots, claims)[slots])
        chance = counts / (np.bincount(source, counts)[source] + _SMOOTHING)
    return sparse.csr_array((chance, (source, target)), shape=(sources, targets))


def look_up(table: sparse.csr_array, sources: Sequence[int], strength: float) -> dict[int, float]:
    """The likely translations of any of the source words, the likeliest at `strength`."""
    chances: dict[int, float] = defaultdict(float)
    for source in sources:
        span = slice(table.indptr[source], table.indptr[source + 1])
        for target, chance in zip(table.indices[span].tolist(), table.data[span].tolist(), strict=True):
            chances[target] += chance
    # A word with no clear translation, such as "di", gets only weak ones.
    top = max([*chances.values(), _CLEAR])
    return {target: strength * (chance / top) ** 0.5 for target, chance in chances.items() if chance > _WEAKEST * top}
