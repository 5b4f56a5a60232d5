"""Likeness of texts by their runs of three letters, rare runs counting for more."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from workbench.suggestions.names import Floats, Numbers

_BITS_PER_LETTER = 21


class Trigrams:
    def __init__(self, texts: Sequence[str]) -> None:
        codes, rows = _trigrams(texts)
        self._codes, runs = np.unique(codes, return_inverse=True)
        self._holders = sparse.csr_array((np.ones(len(rows)), (runs, rows)), shape=(len(self._codes), len(texts)))
        self._holders.data[:] = 1
        self._unseen_weight = np.log(len(texts) + 2.0) ** 2
        self._weights = np.log((len(texts) + 2.0) / (np.diff(self._holders.indptr) + 1)) ** 2
        self._totals = np.maximum(self._weights @ self._holders, 1e-9)

    def compare(self, text: str) -> tuple[Floats, Floats]:
        """For each indexed text, the share of it that is found in `text`, and the share of `text` found in it."""
        runs, _ = _trigrams([text])
        codes = np.unique(runs)
        places = np.searchsorted(self._codes, codes)
        is_in_range = places < len(self._codes)
        places = places[is_in_range]
        known = places[self._codes[places] == codes[is_in_range]]
        shared = self._weights[known] @ self._holders[known]
        total = self._weights[known].sum() + self._unseen_weight * (len(codes) - len(known)) / 2
        return shared / self._totals, shared / max(total, 1e-9)


def _trigrams(texts: Sequence[str]) -> tuple[Numbers, Numbers]:
    """Each run packed into one integer, and the text that it comes from."""
    joined = "".join(f" {text} \n" for text in texts)
    letters = np.frombuffer(joined.encode("utf-32-le"), dtype=np.uint32).astype(np.intp)
    breaks = letters == ord("\n")
    first, second, third = slice(None, -2), slice(1, -1), slice(2, None)
    codes = (letters[first] << 2 * _BITS_PER_LETTER) | (letters[second] << _BITS_PER_LETTER) | letters[third]
    in_one_text = ~(breaks[first] | breaks[second] | breaks[third])
    text_numbers = np.cumsum(breaks)[first]
    return codes[in_one_text], text_numbers[in_one_text]
