"""Where each page lies. An address depends on the ingredient's id and the condition alone, so it outlasts the week."""

import hashlib
import re
from functools import lru_cache

from workbench.language.tags import plain, split_tag

HOME = "index.html"
ANSWERS = "answers/index.html"
CONDITIONS = "conditions/index.html"

_LONGEST = 80
_SIMPLE = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
# The index's own name, and the names that Windows keeps for devices.
_RESERVED = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d")


def of_answer(ingredient: str, condition: str) -> str:
    return f"answers/{_condition_part(condition)}/{_ingredient_part(ingredient)}.html"


def of_condition(condition: str) -> str:
    return f"conditions/{_condition_part(condition)}.html"


def way_to_root(address: str) -> str:
    """Every link is relative, so that the site works from a disk and under any path."""
    return "../" * address.count("/")


@lru_cache(maxsize=50_000)
def _ingredient_part(ingredient: str) -> str:
    """`en:wheat-flour` is `wheat-flour`, and `fr:levain` is `fr_levain`."""
    language, name = split_tag(ingredient)
    if language is None or not _is_simple(name):
        return _coded(name, ingredient)
    if language == "en":
        return name
    return f"{language}_{name}"


@lru_cache(maxsize=1_000)
def _condition_part(condition: str) -> str:
    words = condition.split(" ")
    if len(condition) <= _LONGEST and all(_is_simple(word) for word in words):
        return "_".join(words)
    return _coded(condition, condition)


def _is_simple(name: str) -> bool:
    return len(name) <= _LONGEST and bool(_SIMPLE.fullmatch(name)) and not _RESERVED.fullmatch(name)


def _coded(name: str, whole: str) -> str:
    """What is readable of a name, then a code that tells it from its lookalikes. No simple name has two hyphens."""
    readable = "-".join(re.findall("[a-z0-9]+", plain(name)))[:_LONGEST] or "page"
    return f"{readable}--{hashlib.sha256(whole.encode()).hexdigest()[:10]}"
